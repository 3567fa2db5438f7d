import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const COPIED_WHOLE = ['node_modules/onnxruntime-node', 'node_modules/onnxruntime-common'];

/** Writes the licence of every package that has a file among the bundles' `inputs`. */
export function writeNotices(inputs, path) {
  const bundled = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = [...new Set([...bundled, ...COPIED_WHOLE])].sort().map((folder) => {
    const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(?:licen[sc]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
    return [`${name} ${version} (${license})`, repository?.url ?? repository ?? '', ...texts].join('\n\n');
  });
  writeFileSync(path, ['NightShift SIS includes the following software.', ...notices].join(`\n\n${'='.repeat(80)}\n\n`));
}
