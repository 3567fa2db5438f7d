import { findCauses } from '../shell/causes';
import type { Call } from './call';
import type { Cause } from './types';

const EDIT_MISS =
  /string to replace not found|could not find (?:an exact match|oldString|matching text)|oldString not found|no match found|failed to find expected lines|does not match anything|0 occurrences|no sufficiently similar|SEARCH block content doesn't match/i;
const NO_SUCH_FILE = /(?:file|path|directory) (?:does not exist|not found)|no such file|nonexistent file/i;
/** Slips in the agent's own tool protocol say nothing about the project. */
const PROTOCOL_SLIP =
  /has not been read yet|modified since|unexpectedly modified|InputValidationError|Found \d+ matches|posix_spawn/;
const LINE_NUMBER = /^ *\d+(?:→|\t|: |\. | \| )/gm;

/** Why a call to a tool other than the shell failed. `fileAsRead` is the text that the agent last saw of the file. */
export function toolErrorCauses(call: Call, output: string, fileAsRead: () => string | undefined): Cause[] {
  const [file] = call.paths;
  if (PROTOCOL_SLIP.test(output.slice(0, 300))) return [];
  if (EDIT_MISS.test(output.slice(0, 300)))
    return [{ kind: 'edit-miss', subject: diagnoseMiss(call.anchor, fileAsRead()), file }];
  if (file && NO_SUCH_FILE.test(output)) {
    return [{ kind: 'missing-path', subject: file, detail: /Did you mean (\S+?)\?/.exec(output)?.[1] }];
  }
  return findCauses(output.replace(/<\/?tool_use_error>/g, ''));
}

/** `tabs`, `spaces` or `crlf` when the anchor differs from the file only in whitespace; else `content`, or `unknown`. */
function diagnoseMiss(anchor: string | undefined, shown: string | undefined): string {
  if (!anchor?.trim() || !shown) return 'unknown';
  const file = shown.replace(LINE_NUMBER, '');
  const withoutSpace = (text: string): string => text.replace(/\s+/g, '');
  if (file.includes(anchor) || !withoutSpace(file).includes(withoutSpace(anchor))) return 'content';
  if (file.includes('\r\n') && file.replaceAll('\r\n', '\n').includes(anchor)) return 'crlf';
  return (file.match(/^\t/gm)?.length ?? 0) > (file.match(/^ {2}/gm)?.length ?? 0) ? 'tabs' : 'spaces';
}
