import { mostCommon, sumBy } from '../collections';
import { encodeChain } from '../patterns/chains';
import type { Pattern } from '../patterns/pattern';
import { counted, percent } from '../text/format';
import type { Digest } from '../trajectory/digest';
import type { FailureMode } from './types';

export interface ModeReport {
  mode: FailureMode;
  title: string;
  sessions: number;
  finding: string;
  /** Only where this project's figures back it. */
  advice?: string;
  examples: string[];
}

const SKIPPED_READ = encodeChain(['Edit', 'Bash']);
const VERIFIED = encodeChain(['Edit', 'Read', 'Bash']);
const OVER_FETCHING = 3;

export function modesOf({ chain, unusedSearches }: Digest, usedForeignChains: boolean): FailureMode[] {
  const modes: FailureMode[] = [];
  if (usedForeignChains) modes.push('domain-misclassification');
  if (chain.includes(SKIPPED_READ) && !chain.includes(VERIFIED)) modes.push('skipped-verification-read');
  if (unusedSearches >= OVER_FETCHING) modes.push('over-fetching');
  return modes;
}

function successOf(digests: Digest[]): string {
  const rated = digests.filter(({ outcome }) => outcome !== 'unknown');
  const succeeded = rated.filter(({ outcome }) => outcome === 'success').length;
  return rated.length === 0 ? 'an unknown share' : `${percent(succeeded / rated.length)} (${succeeded} of ${rated.length})`;
}

/** The three named failure modes, in this project's own figures. */
export function reportModes(digests: Digest[], patterns: Pattern[]): ModeReport[] {
  const report = (
    mode: FailureMode,
    title: string,
    describe: (affected: Digest[]) => Pick<ModeReport, 'finding' | 'advice'>,
  ): ModeReport => {
    const affected = digests.filter(({ score }) => score?.modes.includes(mode));
    const examples = affected.slice(-3).map(({ sessionId }) => sessionId);
    return {
      mode,
      title,
      sessions: affected.length,
      examples,
      ...(affected.length > 0 ? describe(affected) : { finding: 'Not seen in this project.' }),
    };
  };
  const readingHelps = patterns.some(
    ({ chain, evidence, effect }) => encodeChain(chain) === VERIFIED && evidence === 'supported' && effect === 'helps',
  );
  return [
    report('domain-misclassification', 'Domain misclassification', (affected) => ({
      finding: `${counted(affected.length, 'session')} used another domain's chains, most often those of ${mostCommon(affected.map(({ score }) => score?.usedChainsOf))}. Of them ${successOf(affected)} succeeded, against ${successOf(digests.filter((digest) => !affected.includes(digest)))} of the rest.`,
    })),
    report('skipped-verification-read', 'Skipping the verification Read', (affected) => ({
      finding: `Of sessions that only went Edit→Bash, ${successOf(affected)} succeeded; with Edit→Read→Bash, ${successOf(digests.filter(({ chain }) => chain.includes(VERIFIED)))}.${readingHelps ? '' : ' The evidence does not support a real gap.'}`,
      advice: readingHelps ? 'Read the edited file again before running it.' : undefined,
    })),
    report('over-fetching', 'Over-fetching context', (affected) => {
      const extra = sumBy(affected, ({ unusedSearches }) => unusedSearches);
      const finding = `${counted(affected.length, 'session')} ran searches whose results went unused: ${counted(extra, 'extra turn')}, ${(extra / affected.length).toFixed(1)} a session.`;
      return { finding, advice: 'Search for the specific symbol, then open the file that it points to.' };
    }),
  ];
}
