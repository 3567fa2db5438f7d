import { layerSettings, type Settings } from '../core/settings';
import type { Project } from './project';

export const SETTINGS_FILE = 'settings.json';
/** The values set in the editor, copied here so that hooks and the CLI obey them too. */
export const EDITOR_SETTINGS_FILE = 'editor-settings.json';

export function readSettings({ global, registry }: Project): Settings {
  const layers = [global.record(SETTINGS_FILE), registry.record(SETTINGS_FILE), registry.record(EDITOR_SETTINGS_FILE)];
  return layerSettings(layers as Partial<Settings>[]);
}
