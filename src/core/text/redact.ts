import { clip } from './format';
import { findVendorSecrets } from './vendor-secrets';

export const REDACTED = '[REDACTED]';

const SECRET_NAME = String.raw`(?:passw(?:or)?d|passphrase|[_.-]pass|[_.-]?pwd|secret|token|credentials?|(?:api|access|account|private|secret|signing|encryption|license|master|auth|app|client|service|shared)[_.-]?key|_key|_auth|_dsn|_pat)`;
const VALUE = String.raw`(?:\\?"[^"\n]{3,500}"|'[^'\n]{3,500}'|[^\s"'&;]{3,})`;

/** Secrets known by what stands before them. Group 1 is that context, and is kept. */
const SECRETS_IN_CONTEXT = [
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)[\s\S]*?(?=-----END|$)/g,
  /(https?:\/\/).{1,256}?(?=:x-oauth-basic@)/g,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/]{1,300}(?=@)/g,
  /(https?:\/\/)[\w-]{20,200}(?=(?::[^\s/]{0,300})?@)/g,
  /((?:authorization|cookie)\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?)[^\n"']{6,}/gi,
  /(\bbearer\s{1,3})(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,}/gi,
  new RegExp(
    String.raw`(${SECRET_NAME}\\?["']?[ \t]{0,3}(?:=>|:=|=(?!=)|:(?!:))[ \t]{0,3})(?!\$|\[REDACTED|(?:string|str|true|false|null|none|undefined)\b)${VALUE}`,
    'gi',
  ),
  new RegExp(String.raw`(\s--?[\w-]{0,30}?${SECRET_NAME}[ \t]{1,3})(?![-$])${VALUE}`, 'gi'),
  /(\b(?:password|passphrase|secret|token|api key|key) (?:is |was |to )?["'`]?)(?=[^\s]{0,40}[\d!@#$%])(?=[^\s]{0,40}[a-z])[^\s"'`]{7,}/gi,
  /(\bidentified by |\bpassword )'[^'\n]{1,200}'/gi,
  /(\bcurl\b[^\n]{0,300}?\s(?:-u|--user)[ =]?["']?[^\s:]{0,100}:)[^\s"']+/g,
  /(\b(?:mysql\w{0,6}|mariadb)\b[^\n]{0,200}?\s-p|\b(?:sshpass|docker login|mongo\w{0,7})\b[^\n]{0,200}?\s-p ?|\bredis-cli\b[^\n]{0,200}?\s-a )\S+/g,
  /([?&](?:sig|signature|key|code|auth|x-amz-signature)=)[^\s&"']{8,}/gi,
  /(hooks\.slack\.com\/\w{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/)[^\s"']+/g,
];
const CONTEXT_HINT =
  /pass|pwd|secret|token|credential|key|auth|cookie|bearer|_dsn|_pat\b|:\/\/|identified|curl|mysql|mariadb|login|mongo|redis-cli/i;

/** Token families that a prefix gives away even when the token is cut short or has little entropy. */
const PREFIXED_TOKEN =
  /(?<![A-Za-z0-9])(?:eyJ[\w-]{8,}\.[\w.-]{8,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|(?:sk|[spr]k_(?:live|test)|whsec|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|npm|pypi|hf|do[por]_v1|shp[a-z]{2}|sq0[a-z]{3}|dckr_pat|PMAK|NRAK|sntry[su]|sbp|key|GOCSPX|AGE-SECRET-KEY)[-_](?=[\w-]{0,60}[A-Z\d])(?=[\w-]{0,60}[A-Za-z\d]{12})[\w-]{16,}|(?:ya29|SG|hvs|dp\.pt)\.[\w.-]{20,}|SK[0-9a-f]{32}|[0-9a-f]{32}-us\d{1,2}|\d{8,10}:[\w-]{35})/g;
const TOKEN_LIKE = /[A-Za-z0-9+/_-]{24,}={0,2}/g;

/** Replaces credentials with a placeholder. When in doubt it redacts. */
export function redact(text: string): string {
  let clean = text;
  if (CONTEXT_HINT.test(clean)) for (const rule of SECRETS_IN_CONTEXT) clean = clean.replace(rule, `$1${REDACTED}`);
  clean = clean.replace(PREFIXED_TOKEN, REDACTED);
  for (const secret of findVendorSecrets(clean).map(([start, end]) => clean.slice(start, end))) {
    if (secret) clean = clean.replaceAll(secret, REDACTED);
  }
  return clean.replace(TOKEN_LIKE, (token) => (looksRandom(token) ? REDACTED : token));
}

/** Random base64 changes between upper case, lower case and digits far more often than names, paths and hashes do. */
function looksRandom(token: string): boolean {
  if (!/[a-z]/.test(token) || !/[A-Z][^A-Z]*[A-Z][^A-Z]*[A-Z]/.test(token) || !/\d/.test(token)) return false;
  const words = token.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  return token.length / words.length < 3.1;
}

// Redaction sees past the cut, so that a secret which straddles it is still recognised.
const MARGIN = 600;

/** The bounded, redacted form in which any text from a log is stored. */
export function excerpt(text: string, limit: number): string {
  return clip(redact(text.slice(0, limit + MARGIN)), limit);
}
