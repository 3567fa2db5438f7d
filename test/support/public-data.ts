import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './scratch';

export const HISTORIES = ['bun-app', 'go-cli'];

export const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** The data folder that `npm run eval` and `npm run bench` take. docs/figures.md gives its layout. */
export class PublicData {
  constructor(folder) {
    this.folder = path.resolve(process.env.INIT_CWD ?? '.', folder);
    this.unpacked = scratchFolder();
  }

  unpack(name) {
    const target = path.join(this.unpacked, path.basename(name));
    if (!fs.existsSync(target)) execFileSync('tar', ['-xf', path.join(this.folder, `${name}.tar.xz`), '-C', this.unpacked]);
    return target;
  }

  history(name) {
    return this.unpack(`histories/${name}`);
  }

  labelled(name) {
    return parseLines(
      execFileSync('xz', ['-dc', path.join(this.folder, `labelled/${name}.jsonl.xz`)], { encoding: 'utf8', maxBuffer: 1e9 }),
    );
  }

  expected(name) {
    return fs.readFileSync(path.join(this.folder, 'expected', name), 'utf8');
  }

  retrieval(name) {
    const text = (file) => fs.readFileSync(path.join(this.unpack(`retrieval/${name}`), file), 'utf8');
    return {
      corpus: parseLines(text('corpus.jsonl')).map(({ _id, title, text: body }) => ({
        id: _id,
        text: `${title ?? ''}\n${body}`.trim(),
      })),
      queries: parseLines(text('queries.jsonl')),
      judgements: parseTable(text('qrels.tsv')),
    };
  }
}

export const parseTable = (text) =>
  text
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split('\t'));

export function printTable(title, headings, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log([`\n### ${title}\n`, line(headings), line(headings.map(() => '---')), ...rows.map(line)].join('\n'));
}

export const share = (part, whole) => (whole === 0 ? 'n/a' : `${((100 * part) / whole).toFixed(1)}%`);

/** Runs the named parts, or all of them, on the data folder given on the command line. */
export async function runParts(script, parts) {
  const [folder, ...wanted] = process.argv.slice(2);
  if (!folder || wanted.some((name) => !parts[name])) {
    console.error(`Usage: npm run ${script} -- DATA [${Object.keys(parts).join(' | ')}]...`);
    process.exit(2);
  }
  const data = new PublicData(folder);
  for (const [name, part] of Object.entries(parts)) if (wanted.length === 0 || wanted.includes(name)) await part(data);
}
