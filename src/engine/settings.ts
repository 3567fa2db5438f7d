import type { Settings } from '../core/settings';
import type { Project } from '../storage/project';
import { EDITOR_SETTINGS_FILE, SETTINGS_FILE } from '../storage/settings';
import { writeRecord } from '../storage/write';
import { afterChange } from './after-change';

export { readSettings } from '../storage/settings';

export async function changeSettings(project: Project, change: Partial<Settings>, tier: 'project' | 'global'): Promise<void> {
  const folder = tier === 'global' ? project.global : project.registry;
  writeRecord(folder, SETTINGS_FILE, { ...folder.record<Partial<Settings>>(SETTINGS_FILE), ...change });
  await afterChange(project, { tidy: false });
}

/** Replaces the values that are set in the editor. */
export async function mirrorEditorSettings(project: Project, settings: Partial<Settings>): Promise<void> {
  const { registry } = project;
  const before = registry.stamp(EDITOR_SETTINGS_FILE);
  if (Object.keys(settings).length > 0) writeRecord(registry, EDITOR_SETTINGS_FILE, settings);
  else registry.remove(EDITOR_SETTINGS_FILE);
  if (registry.stamp(EDITOR_SETTINGS_FILE) !== before) await afterChange(project, { tidy: false });
}
