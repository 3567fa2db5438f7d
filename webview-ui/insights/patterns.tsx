import type { VNode } from 'preact';
import type { PatternsView } from '../../src/protocol/views';
import {
  counted,
  DOMAINS,
  formatChain,
  percent,
  STABLE_SESSIONS,
  TOOLS,
  type Domain,
  type Pattern,
} from '../../src/protocol/vocabulary';
import { api, navigate, useData, useKept } from '../shared/host';
import { Await, Choice, Notice, Section, Toggle } from '../shared/parts';
import { Bar, Table, type Column } from './table';

const COLUMNS: Column<Pattern>[] = [
  {
    title: 'Chain',
    value: ({ chain }) => chain.join(),
    show: ({ chain, foldedUnder }) => (
      <>
        <span class="chain">{formatChain(chain)}</span>
        {foldedUnder && <span class="muted"> under {formatChain(foldedUnder)}</span>}
      </>
    ),
  },
  { title: 'Seen', value: ({ occurrences }) => occurrences, isFigure: true },
  {
    title: 'Rated',
    hint: 'Sessions with the chain whose outcome is known, and was not inferred from the chain itself',
    value: ({ rated }) => rated,
    isFigure: true,
  },
  { title: 'Success', value: ({ successRate }) => successRate, show: ({ successRate }) => percent(successRate), isFigure: true },
  {
    title: '95% interval',
    hint: 'The mark is the rate without the chain',
    value: ({ interval }) => interval[0],
    show: ({ interval, rateWithout }) => (
      <span class="with-bar">
        <Bar
          spans={[interval, ...(rateWithout === null ? [] : [[rateWithout, rateWithout, 'tick'] as [number, number, 'tick']])]}
        />
        {interval.map(percent).join('–')}
      </span>
    ),
  },
  {
    title: 'Without',
    hint: 'Success of the sessions without the chain',
    value: ({ rateWithout }) => rateWithout,
    show: ({ rateWithout }) => percent(rateWithout),
    isFigure: true,
  },
  {
    title: 'Next check',
    hint: 'How often the check that follows passes first time',
    value: ({ checkPassRate }) => checkPassRate,
    show: ({ checkPassRate }) => percent(checkPassRate),
    isFigure: true,
  },
  {
    title: 'Evidence',
    value: ({ z }) => -Math.abs(z),
    show: ({ evidence }) => <span class={evidence === 'supported' ? 'badge' : 'muted'}>{evidence}</span>,
  },
];

export function PatternsPage(): VNode {
  return <Await on={useData(() => api.patterns())}>{(view) => <Patterns {...view} />}</Await>;
}

function Patterns({ patterns, sessionsByDomain, modes, flow }: PatternsView): VNode {
  const domains = DOMAINS.filter((domain) => sessionsByDomain[domain]).sort(
    (a, b) => (sessionsByDomain[b] ?? 0) - (sessionsByDomain[a] ?? 0),
  );
  const [chosen, setChosen] = useKept<Domain | undefined>('domain', undefined);
  const [showsFolded, setShowsFolded] = useKept('folded', false);
  const domain = domains.find((candidate) => candidate === chosen) ?? domains[0];
  if (!domain) return <p class="muted none">Tool chains appear here once agents have worked in this folder.</p>;
  const sessions = sessionsByDomain[domain] ?? 0;
  const own = patterns.filter((pattern) => pattern.domain === domain && (showsFolded || !pattern.foldedUnder));
  const supported = own.filter(({ evidence }) => evidence === 'supported').length;
  const table = (label: string, effect: Pattern['effect']): VNode => (
    <Table
      label={label}
      rows={own.filter((pattern) => pattern.effect === effect)}
      columns={COLUMNS}
      first={8}
      empty="No such chain has occurred 10 times yet."
    />
  );
  return (
    <>
      <div class="row">
        <Choice label="Domain" value={domain} options={domains} onChange={setChosen} />
        <span class="muted">{counted(sessions, 'session')}</span>
        <Toggle checked={showsFolded} onChange={setShowsFolded}>
          Show 4-step chains that add nothing
        </Toggle>
      </div>
      <Notice>
        {sessions < STABLE_SESSIONS && `With fewer than ${STABLE_SESSIONS} sessions, these rates are still unstable. `}
        {supported > 0
          ? `${counted(supported, 'chain')} held up against like sessions without them.`
          : 'No chain is supported here, which is usual for real histories.'}{' '}
        A tentative chain may well be chance, and is never given to agents as advice.
      </Notice>
      <Section title="Patterns" hint="Chains seen in sessions that succeeded more often, strongest evidence first.">
        {table('Patterns', 'helps')}
      </Section>
      <Section title="Anti-patterns" hint="Chains seen in sessions that succeeded less often.">
        {table('Anti-patterns', 'hurts')}
      </Section>
      <div class="columns">
        <Section title="Failure modes">
          <ul class="modes">
            {modes.map(({ title, finding, advice, examples }) => (
              <li>
                <h3>{title}</h3>
                <p>
                  {finding} {advice}
                </p>
                <p class="row">
                  {examples.map((sessionId, index) => (
                    <button class="link" onClick={() => navigate({ page: 'sessions', sessionId })}>
                      Example {index + 1}
                    </button>
                  ))}
                </p>
              </li>
            ))}
          </ul>
        </Section>
        <Section title="Tool-to-tool flow" hint="Of the calls after the tool on the left, the share that went to each.">
          <Flow flow={flow} />
        </Section>
      </div>
    </>
  );
}

function Flow({ flow }: Pick<PatternsView, 'flow'>): VNode {
  const totals = flow.map((row) => row.reduce((total, count) => total + count, 0));
  const all = totals.reduce((total, count) => total + count, 0);
  const used = [...TOOLS.keys()].filter((tool) => (totals[tool] ?? 0) > all / 100);
  const cell = (from: number, to: number): VNode => {
    const share = (flow[from]?.[to] ?? 0) / (totals[from] ?? 1);
    return (
      <td style={{ background: `color-mix(in srgb, var(--accent) ${Math.round(share * 36)}%, transparent)` }}>
        {share >= 0.005 ? percent(share) : ''}
      </td>
    );
  };
  return (
    <table class="flow" aria-label="Tool-to-tool flow">
      <thead>
        <tr>
          <td />
          {used.map((tool) => (
            <th scope="col">{TOOLS[tool]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {used.map((from) => (
          <tr>
            <th scope="row">{TOOLS[from]}</th>
            {used.map((to) => cell(from, to))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
