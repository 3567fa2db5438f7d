import { UsageError } from './errors';

export interface Settings {
  excludeAgents: string[];
  excludePaths: string[];
  tentativePatterns: boolean;
  guard: boolean;
  experimentShare: number;
  federate: boolean;
  embeddings: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  excludeAgents: [],
  excludePaths: [],
  tentativePatterns: true,
  guard: false,
  experimentShare: 0,
  federate: true,
  embeddings: true,
};

/** A setting's value from the text that a user typed. */
export function parseSetting(name: string, text: string): Partial<Settings> {
  if (!Object.hasOwn(DEFAULT_SETTINGS, name))
    throw new UsageError(`There is no setting "${name}". Settings: ${Object.keys(DEFAULT_SETTINGS).join(', ')}.`);
  const example = DEFAULT_SETTINGS[name as keyof Settings];
  if (Array.isArray(example))
    return {
      [name]: text
        .split(/,(?![^{]*\})/)
        .map((item) => item.trim())
        .filter(Boolean),
    };
  if (typeof example === 'number') {
    if (!(Number(text) >= 0 && Number(text) <= 0.5) || !text.trim())
      throw new UsageError(`${name} takes a number from 0 to 0.5, not "${text}".`);
    return { [name]: Number(text) };
  }
  if (!/^(?:true|false|on|off)$/i.test(text)) throw new UsageError(`${name} takes true or false, not "${text}".`);
  return { [name]: /^(?:true|on)$/i.test(text) };
}

/** Later layers win. A value of the wrong type is passed over. */
export function layerSettings(layers: (Partial<Settings> | undefined)[]): Settings {
  const fits = ([name, value]: [string, unknown]): boolean => {
    const example: unknown = DEFAULT_SETTINGS[name as keyof Settings];
    return Array.isArray(example)
      ? Array.isArray(value) && value.every((item) => typeof item === 'string')
      : typeof value === typeof example;
  };
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(layers.flatMap((layer) => Object.entries(layer ?? {}).filter(fits))) };
}
