import { pick, seeded } from './histories';

const ALPHANUMERIC = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'];

/** Made-up secrets, each as [the text as it appears, the part that must never be stored]. */
export function madeUpSecrets(seed) {
  const random = seeded(seed);
  const of = (length, letters = ALPHANUMERIC) => Array.from({ length }, () => pick(random, letters)).join('');
  const hex = (length) => of(length, [...'0123456789abcdef']);
  const password = () => `${of(7, [...'abcdefghijk'])}!${of(3, [...'0123456789'])}`;
  const kinds = [
    ['AKIA%', of(16, [...'ABCDEFGHIJKLMNOP234567'])],
    ['aws_secret_access_key = %', of(40)],
    ['ghp_%', of(36)],
    ['github_pat_%', `${of(22)}_${of(59)}`],
    ['glpat-%', of(20)],
    ['xoxb-123456789012-%', of(24)],
    ['https://hooks.slack.com/services/T0000/B0000/%', of(24)],
    ['sk-proj-%', of(48)],
    ['sk-ant-api03-%', of(80)],
    ['sk_live_%', of(24)],
    ['whsec_%', of(32)],
    ['AIza%', of(35)],
    ['ya29.%', of(60)],
    ['GOCSPX-%', of(28)],
    ['npm_%', of(36)],
    ['pypi-%', of(70)],
    ['hf_%', of(34)],
    ['dop_v1_%', hex(64)],
    ['shpat_%', hex(32)],
    ['SG.%', `${of(22)}.${of(43)}`],
    ['SK%', hex(32)],
    ['%-us12', hex(32)],
    ['123456789:%', of(35)],
    ['hvs.%', of(40)],
    ['dckr_pat_%', of(27)],
    ['eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.%', of(43)],
    ['-----BEGIN OPENSSH PRIVATE KEY-----\n%\n-----END OPENSSH PRIVATE KEY-----', of(64)],
    ['postgres://app:%@db.example.com/shop', password()],
    ['https://%@git.example.com/shop.git', hex(40)],
    ['https://%:x-oauth-basic@git.example.com/shop.git', hex(40)],
    ['https://files.example.com/a?sig=%', hex(30)],
    ['https://api.example.com/a?access_token=%', hex(20)],
    ['Authorization: Basic %', of(20)],
    ['Bearer %', `1${hex(31)}`],
    ['Cookie: session=%', hex(26)],
    ['X-Api-Key: %', hex(32)],
    ['AccountKey=%', of(86)],
    ['DB_PASSWORD=%', password()],
    ['{"clientSecret": "%"}', password()],
    ['the password is %', password()],
    ['deploy --token %', hex(16)],
    ['curl -u admin:%', password()],
    ['mysql -uroot -p%', password()],
  ];
  return kinds.map(([form, secret]) => [form.replace('%', secret), secret]);
}
