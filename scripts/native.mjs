import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm } from './npm.mjs';

/** The editor's name for each platform that has both libraries, and LanceDB's. Neither is built for Intel Macs. */
export const TARGETS = {
  'linux-x64': 'linux-x64-gnu',
  'linux-arm64': 'linux-arm64-gnu',
  'win32-x64': 'win32-x64-msvc',
  'win32-arm64': 'win32-arm64-msvc',
  'darwin-arm64': 'darwin-arm64',
};

// Windows GPU libraries, and a second copy of the macOS one.
const UNUSED = /\.(?:map|ts)$|DirectML|dxcompiler|dxil|libonnxruntime\.\d+\.\d+\.\d+\.dylib/;

/** ONNX Runtime ships inside our build, because its own install script downloads CUDA and fails offline. */
export function copyOnnxRuntime(dist, target) {
  const binaries = `onnxruntime-node/bin/napi-v6/${target.replace('-', '/')}`;
  if (!existsSync(join('node_modules', binaries))) return;
  const parts = ['onnxruntime-node/package.json', 'onnxruntime-node/dist', 'onnxruntime-common/package.json'];
  for (const part of [...parts, 'onnxruntime-common/dist/cjs', binaries]) {
    cpSync(join('node_modules', part), join(dist, 'node_modules', part), {
      recursive: true,
      filter: (path) => !UNUSED.test(path),
    });
  }
}

/** npm installs only this machine's LanceDB binary, so another platform's is fetched. */
export function copyLanceDb(dist, target) {
  const [name, file] = [`@lancedb/lancedb-${TARGETS[target]}`, `lancedb.${TARGETS[target]}.node`];
  const version = JSON.parse(readFileSync('package.json', 'utf8')).optionalDependencies[name];
  const cache = join('.cache', `lancedb-${target}-${version}`);
  const places = [join('node_modules', name, file), join(cache, 'package', file)];
  if (!places.some((path) => existsSync(path))) {
    mkdirSync(cache, { recursive: true });
    const tarball = npm(`pack ${name}@${version} --silent`, { cwd: cache, stdio: 'pipe', encoding: 'utf8' }).trim();
    execFileSync('tar', ['-xzf', tarball], { cwd: cache });
  }
  cpSync(
    places.find((path) => existsSync(path)),
    join(dist, file),
  );
}
