import { sha256 } from '@noble/hashes/sha2.js';

// A hook needs only a few hashes, and loading Node's crypto module takes longer than that many do in JavaScript.
let leftInJavaScript = 30;

export function hashOf(text: string, length = 16): string {
  const digest =
    leftInJavaScript-- > 0 && text.length < 1000
      ? Buffer.from(sha256(Buffer.from(text))).toString('hex')
      : process.getBuiltinModule('node:crypto').hash('sha256', text);
  return digest.slice(0, length);
}
