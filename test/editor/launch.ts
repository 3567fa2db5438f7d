import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron, chromium } from 'playwright-core';
import { ROOT, scratchFolder, until, write } from '../support/scratch';

const { NIGHTSHIFT_TEST_CODE_SERVER: CODE_SERVER, NIGHTSHIFT_TEST_CHROMIUM: CHROMIUM } = process.env;
const VIEWPORT = { width: 1440, height: 900 };
const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'window.dialogStyle': 'custom',
  'terminal.integrated.gpuAcceleration': 'off',
  'git.enabled': false,
};

/** The package for this platform where there is one, else the universal one. */
export function vsix(target = `${process.platform}-${process.arch}`) {
  const { name, version } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  const file = path.join(ROOT, `${name}-${version}-${target}.vsix`);
  return fs.existsSync(file) || target === 'universal' ? file : vsix('universal');
}

/**
 * A real editor in a clean profile, with the package installed: code-server when NIGHTSHIFT_TEST_CODE_SERVER names one,
 * else desktop VS Code. `open` gives the page of a window on a folder or workspace file.
 */
export async function launchEditor({ env, files = [vsix()], settings = {} }) {
  const profile = scratchFolder();
  const userData = path.join(profile, 'data');
  write(path.join(userData, 'User/settings.json'), JSON.stringify({ ...QUIET, ...settings }));
  const flags = ['--extensions-dir', path.join(profile, 'extensions'), '--user-data-dir', userData];
  return {
    userData,
    ...(await (CODE_SERVER ? inBrowser : onDesktop)(
      flags,
      files.flatMap((file) => ['--install-extension', file]),
      env,
    )),
  };
}

async function inBrowser(flags, installs, given) {
  const env = {
    ...given,
    PATH: path.dirname(CODE_SERVER) + path.delimiter + given.PATH,
    SHELL: '/bin/bash',
    EXTENSIONS_GALLERY: '{}',
    // Keeps the editor from taking on the environment of this machine's login shell.
    VSCODE_CLI: '1',
  };
  execFileSync(CODE_SERVER, [...flags, ...installs], { env, stdio: 'pipe' });
  const options = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  // The launcher leaves its server running, so the whole process group is ended.
  const server = spawn(CODE_SERVER, [...flags, ...options], {
    env,
    cwd: given.HOME,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const stop = () => server.exitCode ?? server.signalCode ?? process.kill(-server.pid, 'SIGKILL');
  process.on('exit', stop);
  let output = '';
  server.stdout.on('data', (text) => (output += text));
  const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(output));
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const context = await browser.newContext({ viewport: VIEWPORT });
  return {
    async open(target) {
      const page = await context.newPage();
      await page.goto(`${url}/?${target.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(target)}`);
      return page;
    },
    async close() {
      await browser.close();
      stop();
      await once(server, 'exit');
    },
  };
}

async function onDesktop(flags, installs, given) {
  const executablePath = await downloadAndUnzipVSCode();
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = Object.fromEntries(Object.entries({ ...given, DISPLAY, XAUTHORITY }).filter(([, value]) => value));
  const shell = process.platform === 'win32';
  execFileSync(resolveCliPathFromVSCodeExecutablePath(executablePath), [...flags, ...installs], { env, shell });
  let app;
  return {
    async open(target) {
      await app?.close().catch(() => undefined);
      app = await _electron.launch({ executablePath, env, args: [...flags, '--no-sandbox', '--skip-release-notes', target] });
      const page = await app.firstWindow();
      await page.setViewportSize(VIEWPORT);
      return page;
    },
    close: async () => app?.close(),
  };
}
