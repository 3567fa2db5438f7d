import fs from 'node:fs';
import path from 'node:path';
import { source as AXE } from 'axe-core';
import { ROOT, until } from '../support/scratch';

export const THEMES = {
  light: ['Light Modern', 'vs'],
  dark: ['Dark Modern', 'vs-dark'],
  'high-contrast': ['Dark High Contrast', 'hc-black'],
  'high-contrast-light': ['Light High Contrast', 'hc-light'],
};

/** One editor window, driven as a user would. */
export class Workbench {
  static async open(editor, target) {
    const bench = new Workbench(editor, await editor.open(target));
    await bench.status.waitFor({ timeout: 90_000 });
    return bench;
  }

  constructor(editor, page) {
    this.editor = editor;
    this.page = page;
    this.status = page.locator('.statusbar-item[id$=".score"]');
    page.setDefaultTimeout(20_000);
  }

  statusShows(pattern) {
    return this.status.filter({ hasText: pattern }).waitFor();
  }

  async command(title) {
    await this.page.locator('.part.statusbar').focus();
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${title}`);
    await this.pick(title);
  }

  pick(label) {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }

  async answer(title, text) {
    await this.page.locator('.quick-input-title', { hasText: title }).waitFor();
    await this.page.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  confirm(button) {
    return this.page.locator('.monaco-dialog-box').getByRole('button', { name: button }).first().click();
  }

  async openFile(name) {
    await this.command('Go to File...');
    await this.page.locator('.quick-input-box input').fill(name);
    await this.pick(name);
    await this.page.locator('.tab.active', { hasText: name }).waitFor();
  }

  /** The frame of the panel ("insights") or of the sidebar ("search"). */
  view(name) {
    return until(async () => {
      for (const frame of this.page.frames()) {
        if (
          await frame
            .locator(`script[src$="${name}.js"]`)
            .count()
            .catch(() => 0)
        )
          return frame;
      }
      return undefined;
    });
  }

  async panel(pageName) {
    await this.command('SIS: Show Insights');
    const panel = await this.view('insights');
    await panel.locator('nav').getByRole('button', { name: pageName }).click();
    await panel.locator('nav [aria-current]', { hasText: pageName }).waitFor();
    await panel.locator('.loading').waitFor({ state: 'detached' });
    return panel;
  }

  async useTheme(name) {
    const [theme, className] = THEMES[name];
    await this.command('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Select Color Theme/).fill(theme);
    await this.pick(theme);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  async screenshot(name) {
    await this.page.screenshot({ path: path.join(ROOT, '.cache/screenshots', `${name}.png`) });
  }

  /** What the extension has written to its log channel. */
  log() {
    const logs = path.join(this.editor.userData, 'logs');
    const names = fs.readdirSync(logs, { recursive: true }).filter((name) => name.endsWith('NightShift SIS.log'));
    return names.map((name) => fs.readFileSync(path.join(logs, name), 'utf8')).join('');
  }
}

/** The serious and critical findings of axe-core in a webview. */
export async function accessibilityFindings(frame) {
  await frame.evaluate(AXE);
  const { violations } = await frame.evaluate('axe.run(document, { iframes: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 100)} ${nodes[0].failureSummary}`);
}
