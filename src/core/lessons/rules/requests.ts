import { mostCommon, unique } from '../../collections';
import { clip, oneLine } from '../../text/format';
import { contentWords } from '../../text/words';
import { sessionsIn, type Rule, type Sighting } from '../rule';
import { urgesHarm } from '../safety';

// Longer texts are pasted logs, reviews and plans.
const LONGEST_TYPED = 300;
const MIN_SESSIONS = 3;
/** Words with which people steer a turn. They say nothing lasting about the project. */
const STEERING = new Set(
  contentWords(`commit comit push continue proceed go ahead yes ok okay sure thanks fix try again retry check run do done make change changes look see
    now next work good great think want need let know update add remove use show tell give get file files code issue issues error all one thing
    test tests plan implement branch pr review`),
);
const REQUEST =
  /^(?:(?:ok|yes|and|then|also|now|please|can you|could you|don't forget to|remember to|make sure to)\b[ ,]*)*(?:add|update|write|run|use|keep|put|bump|document|mention|include|format|lint|rebuild|regenerate|remove|avoid|never|always|don't|do not|no)\b/i;
const STANDING_RULE = /\b(?:always|never|from now on|in (?:the )?future|every time)\b|\b(?:do not|don't)\b.{0,60}\bunless\b/i;

/** What the user keeps having to ask for. It is only proposed: the user decides whether it is a rule. */
export const repeatedRequest: Rule = {
  name: 'request',

  observe: ({ messages }) =>
    messages.flatMap(({ kind, text, step }, position): Sighting[] => {
      if ((kind !== 'prompt' && kind !== 'feedback') || text.length > LONGEST_TYPED || /^\/|```|\[REDACTED/.test(text)) return [];
      return text.split(/[.;!?\n]\s+|,? (?:and then|and|then) |, /).flatMap((raw) => {
        const clause = oneLine(raw).replace(/[.!?]+$/, '');
        const isRule = STANDING_RULE.test(clause);
        // A first prompt is the task itself, unless it lays down a rule.
        if (!REQUEST.test(clause) || (position === 0 && !isRule) || urgesHarm(clause)) return [];
        const topic = unique(contentWords(clause.replace(/\.md\b/gi, '')).filter((word) => !STEERING.has(word))).sort();
        if (topic.length === 0 || topic.length > 8) return [];
        return {
          key: `request:${topic.join(' ')}`,
          step: Math.max(0, step - 1),
          wasted: 0,
          weak: true,
          command: clause,
          flag: isRule,
        };
      });
    }),

  conclude(seen) {
    const sessions = sessionsIn(seen);
    const isRule = seen.some(({ flag }) => flag);
    if (sessions < (isRule ? 1 : MIN_SESSIONS)) return undefined;
    const words = `"${clip(mostCommon(seen.map(({ command }) => command)) ?? '', 140).replace(/["`<>]/g, "'")}"`;
    const text = isRule
      ? `The user laid down a rule: ${words}.`
      : `The user keeps having to ask: ${words}. Do it without being asked.`;
    return { kind: 'fact', text, status: 'proposed', worth: 0.8 };
  },
};
