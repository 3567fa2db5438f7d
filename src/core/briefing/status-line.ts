import { formatChain } from '../patterns/chains';
import type { Summary } from '../score/summary';
import { COMPONENTS, type Trend } from '../score/types';
import { percent } from '../text/format';
import type { Domain } from '../trajectory/types';

export const ARROWS: Record<Trend, string> = { up: '↑', down: '↓', flat: '→' };

const SHORT_DOMAINS: Record<Domain, string> = {
  'code-development': 'code-dev',
  'content-creation': 'content',
  'data-ops': 'data-ops',
  infrastructure: 'infra',
  research: 'research',
};

export function statusLine({ latest, trend }: Summary, version: string): string {
  const product = `[SIS v${version.split('.', 2).join('.')}]`;
  if (!latest) return `${product} Score: n/a | Domain: n/a | Pattern: none | Flag: none`;
  const { score, domain, pattern } = latest;
  const chain = pattern
    ? `${formatChain(pattern.chain)} (${percent(pattern.successRate)}${pattern.evidence === 'tentative' ? '?' : ''})`
    : 'none';
  const flag = score.diagnosis ? COMPONENTS[score.diagnosis.component].label.toLowerCase() : 'none';
  return `${product} Score: ${score.value}/100 ${ARROWS[trend]} | Domain: ${SHORT_DOMAINS[domain]} | Pattern: ${chain} | Flag: ${flag}`;
}
