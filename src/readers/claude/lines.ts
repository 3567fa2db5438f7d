import { blocksOf, textOf } from '../content';
import { parseLine, type Line, type LogFile } from '../log-file';
import { BOOKKEEPING, type ClaudeRecord } from './records';
import type { ClaudeTranscript } from './transcript';

const HEAD_BYTES = 600;
const CLOSING_BRACE = 125;
const LEADING_TYPE = /^\{"type":"([\w-]+)"/;
// These three are tried at the record's first inner brace, so that nothing nested can match.
const PLAIN_PROGRESS = /(?<="type":"progress","data":)\{"type":"(?!agent_)/y;
const TOOL_RESULT =
  /(?:(?<="message":)|(?<="data":)(\{"message":\{"type":"user","message":))\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)"/y;
const PROSE =
  /(?<="message":)(\{"model":"[^"]*","id":"[\w-]+"),"type":"message","role":"assistant","content":\[\{"type":"t(?:ext|hinking)"/y;
// Each needle starts with a byte that is rare in source text, which makes the search fast.
const DETAILS = Buffer.from('UseResult":');
const DETAILS_LEAD = ',"tool';
const ERROR_FLAG = Buffer.from('_error":true');
const RESULT_ID = Buffer.from('_use_id":"');
const TOOL_USE = Buffer.from('_use"');

/**
 * Most bytes of a transcript are progress ticks, prose and copies of files. This decoder spots them by the spelling that Claude Code
 * writes, and leaves them unparsed. Any line spelled otherwise is parsed in full, with the same result.
 */
export function lineDecoder(log: LogFile, transcript: ClaudeTranscript): (line: Line) => ClaudeRecord | undefined {
  return (line) => {
    const { bytes, offset } = line;
    if (bytes[bytes.length - 1] !== CLOSING_BRACE) return parseLine(line);
    const head = bytes.toString('latin1', 0, HEAD_BYTES);
    PLAIN_PROGRESS.lastIndex = TOOL_RESULT.lastIndex = PROSE.lastIndex = head.indexOf('{', 1);
    if (PLAIN_PROGRESS.test(head) || BOOKKEEPING.has(LEADING_TYPE.exec(head)?.[1] ?? '')) return undefined;
    // A response takes a line for each block, and its last line repeats all that is needed of the earlier ones.
    const response = transcript.hasBegun && PROSE.exec(head)?.[1];
    const goesOn = response && line.chunk.toString('latin1', line.next, line.next + HEAD_BYTES).includes(response);
    if (goesOn && !bytes.includes(TOOL_USE, PROSE.lastIndex)) return undefined;

    const { 1: isSubagents, 2: id } = TOOL_RESULT.exec(head) ?? [];
    if (!id) return parseLine(line);

    const details = isSubagents ? -1 : bytes.indexOf(DETAILS);
    const end = details < 0 ? bytes.length : details - DETAILS_LEAD.length;
    const message = bytes.subarray(0, end);
    if (message.includes(ERROR_FLAG) || message.includes(RESULT_ID, TOOL_RESULT.lastIndex)) return parseLine(line);
    const parse = (text: Buffer): ClaudeRecord => JSON.parse(`${text.toString()}${details < 0 ? '' : '}'}`) as ClaudeRecord;
    const later = (): string => {
      const record = parse(log.slice(offset, end));
      return textOf(blocksOf((record.data?.message ?? record).message?.content)[0]?.content);
    };
    if (transcript.settleUnread(id, later)) return undefined;
    if (isSubagents) return parseLine(line);
    try {
      return { ...parse(message), type: 'user' };
    } catch {
      return parseLine(line);
    }
  };
}
