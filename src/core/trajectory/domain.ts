import { editedFiles } from './steps';
import type { Domain, Session } from './types';

const FILE_DOMAINS: [Domain, RegExp][] = [
  [
    'infrastructure',
    /(?:^|\/)(?:Dockerfile|Jenkinsfile|docker-compose[\w.-]*|compose\.ya?ml|\.gitlab-ci\.yml|nginx\.conf)$|\.(?:tf|tfvars|hcl|bicep)$|(?:^|\/)(?:\.github\/workflows|k8s|helm|ansible|terraform)\//i,
  ],
  ['content-creation', /\.(?:mdx?|rst|txt|adoc|tex)$|(?:^|\/)(?:README|CHANGELOG|LICENSE)$/i],
  ['data-ops', /\.(?:sql|csv|tsv|parquet|ipynb|xlsx?|avro)$/i],
];

const TOPICS: [Domain, RegExp][] = [
  [
    'content-creation',
    /\b(?:readme|change ?log|release notes?|docs|documentation|blog|article|essay|newsletter|tutorial|copywriting|proofread|translat(?:e|ion)|wording|typos?|announcement)\b/gi,
  ],
  [
    'infrastructure',
    /\b(?:docker(?:file)?|kubernetes|k8s|helm|terraform|ansible|nginx|deploy(?:ment)?|ci\/cd|ci (?:pipeline|workflow|job)|github actions?|provision|cloudformation|systemd|load balancer|dns|ingress|cluster)\b/gi,
  ],
  [
    'data-ops',
    /\b(?:csv|parquet|etl|sql|data ?sets?|dataframes?|pandas|dbt|airflow|warehouse|backfill|spreadsheet|bigquery|snowflake|data (?:pipeline|migration|cleaning)|(?:database|schema) migration)\b/gi,
  ],
  [
    'code-development',
    /\b(?:bugs?|functions?|methods?|class(?:es)?|components?|endpoints?|api|refactor|implement|tests?|compile|exception|feature|button|ui|cli|flag|parser|handler|lint|code|crash(?:es)?|module|hooks?|detection|support)\b/gi,
  ],
];

const INQUIRY =
  /^(?:(?:can|could|would) you |please |i want to |help me )?(?:what|why|how|where|which|when|who|is|are|does|do we|explain|research|investigate|compare|summari[sz]e|find out|figure out|look (?:at|into|up)|review|analy[sz]e|explore|describe|understand|tell me|show me|search)\b/i;
const CHANGE =
  /\b(?:fix|add|implement|write|create|update|change|remove|refactor|build|make|generate|rename|migrate|draft|set up)\b/i;

export function domainOfFile(path: string): Domain {
  return FILE_DOMAINS.find(([, pattern]) => pattern.test(path))?.[0] ?? 'code-development';
}

/** The domain of a request. Its first line says what is wanted; the rest is often context, so it counts for less. */
export function domainOfRequest(request: string): Domain {
  const [title = '', ...rest] = request.trim().split('\n');
  // Text in quotes is what the request is about, not what it asks for.
  const unquoted = title
    .slice(0, 600)
    .replace(/"[^"]*"/g, '')
    .slice(0, 200);
  const body = rest.join('\n');
  const files = request.match(/(?<![\w./-])[\w./-]{1,120}\.[a-z]{1,7}\b(?![(.]\w)/g) ?? [];
  const scores = TOPICS.map(([domain, words]) => {
    const mentions = (text: string): number => new Set(text.toLowerCase().match(words)).size;
    const named = new Set(files.filter((file) => domainOfFile(file) === domain)).size;
    // Most work is code, so another domain has to be clearly ahead.
    const headStart = domain === 'code-development' ? 2.5 : 0;
    return { domain, score: headStart + 4 * mentions(unquoted) + Math.min(2, (mentions(body) + named) / 2) };
  });
  return scores.reduce((best, next) => (next.score > best.score ? next : best)).domain;
}

export function isInquiry(request: string): boolean {
  return INQUIRY.test(request.trim()) && !CHANGE.test(request.slice(0, 200));
}

/** The domain of what was asked. A question stays research unless the user went on to have changes made. */
export function inferDomain({ messages, steps }: Pick<Session, 'messages' | 'steps'>): Domain {
  const requests = messages.filter(({ kind }) => kind === 'prompt' || kind === 'plan');
  const first = requests[0]?.text ?? '';
  const ledToChanges = requests.length > 1 && editedFiles(steps).length > 0;
  return isInquiry(first) && !ledToChanges ? 'research' : domainOfRequest(first);
}
