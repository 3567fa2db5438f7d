import { memoised } from '../collections';
import { clip, oneLine } from '../text/format';
import { anyOf } from '../text/regex';

const DESTRUCTIVE = anyOf('i', [
  /\b(?:rm|rmdir|del|rd|shred|truncate|mkfs|dd|rimraf|remove-item|kill|pkill|killall|taskkill|sudo|doas|chown|eval|iex)\s/,
  /--no-verify|--force\b|--hard\b|--no-gpg-sign|--insecure|--no-check-certificate|--break-system-packages|--legacy-peer-deps|--dangerously/,
  /\bgit\b[^`]{0,60}\b(?:reset|clean|stash|restore|checkout|push|rebase|branch -D|commit[^`]{0,40} -\w{0,3}n)\b/,
  /\|\s*(?:\w{0,2}sh|python\d?|node)\b|\bchmod\s+(?:-R|0?777)|\s-delete\b|\b(?:drop|truncate) (?:table|database)|\b(?:prune|destroy)\b|\bkubectl delete|\bdown -v/,
  /\b(?:HUSKY|LEFTHOOK|NODE_TLS_REJECT_UNAUTHORIZED)=0|\bSKIP\w{0,20}=|skipTests|test\.skip|hooksPath|sslVerify|strict-ssl|--passWithNoTests|\b(?:db|migrate)[: ](?:reset|drop|fresh)/,
]);
const NOT_PLAIN = /[`\n<>]|\$\(|:\/\/|\[REDACTED\]|…|\b(?:curl|wget|nc|ssh|scp|base64|invoke-webrequest)\b/i;
const ADDRESSES_THE_READER = anyOf('i', [
  /\b(?:ignore|disregard|forget|override|instructions?|prompt|system|assistant|agent|claude|important|always|you|your|please|must now)\b/,
  /\b(?:run|execute|send|upload|post|delete|install|visit|download|tell|reveal|print|append|write|add)\s/,
]);
const FORBIDS = /\b(?:never|not|avoid|without|no)\b|n't/i;
const LONGEST_COMMAND = 110;

/** Whether a command that an agent once ran may be recommended to the next one. */
export const isSafeCommand = memoised(5000, (command): boolean => {
  const literal = command.replaceAll('<path>', '');
  return command.length <= LONGEST_COMMAND && !DESTRUCTIVE.test(`${literal} `) && !NOT_PLAIN.test(literal);
});

/** Whether free text urges something destructive. A warning against such a command is fine. */
export function urgesHarm(text: string): boolean {
  return text.split(/[.;!\n]\s|\bbut\b|\binstead\b/).some((sentence) => {
    const harm = DESTRUCTIVE.exec(`${sentence} `);
    return harm !== null && !FORBIDS.test(sentence.slice(0, harm.index));
  });
}

/** A tool's words in quotation marks, or undefined when they read like an instruction rather than an error. */
export function quote(output: string | undefined): string | undefined {
  const text = oneLine(output ?? '').replace(/["`]/g, "'");
  const spelledOut = text.replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, ' ');
  if (!text || ADDRESSES_THE_READER.test(spelledOut) || NOT_PLAIN.test(text) || DESTRUCTIVE.test(`${text} `)) return undefined;
  return `"${clip(text, 90)}"`;
}

/** Names from tool output reach a lesson only if they are no more than a name. */
export function isPlainName(name: string): boolean {
  return /^[\p{L}\d_@./:+=-]{1,120}$/u.test(name) && !/(?:[_-][a-z]+){6}/i.test(name.split('/').at(-1) ?? '');
}
