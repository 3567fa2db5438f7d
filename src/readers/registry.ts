import { aiderReader } from './aider';
import { claudeReader } from './claude';
import { clineReader } from './cline';
import { codexReader } from './codex';
import { copilotChatReader } from './copilot-chat';
import { copilotCliReader } from './copilot-cli';
import { cursorReader } from './cursor';
import { geminiReader } from './gemini';
import { opencodeReader } from './opencode';
import type { Reader } from './reader';

/** A file from `learn --from` goes to the first reader that recognises it. */
export const READERS: Reader[] = [
  geminiReader,
  codexReader,
  copilotCliReader,
  cursorReader,
  claudeReader,
  clineReader,
  copilotChatReader,
  opencodeReader,
  aiderReader,
];
