import { hash } from 'node:crypto';

export function hashOf(text: string, length = 16): string {
  return hash('sha256', text).slice(0, length);
}
