import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { explain } from '../core/errors';

/** One wrapper for all tools: a failure becomes a message that the model can act on, never a dead server. */
export function replying<Input>(handle: (input: Input) => string | Promise<string>): (input: Input) => Promise<CallToolResult> {
  return async (input) => {
    try {
      return { content: [{ type: 'text', text: await handle(input) }] };
    } catch (error) {
      return { content: [{ type: 'text', text: explain(error) }], isError: true };
    }
  };
}

export const READ_ONLY = { readOnlyHint: true, openWorldHint: false };
export const ADDS_A_RECORD = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
