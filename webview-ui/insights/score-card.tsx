import type { VNode } from 'preact';
import { COMPONENTS, type Component, type Score } from '../../src/protocol/vocabulary';
import { Notice } from '../shared/parts';
import { Bar } from './table';

export function ScoreCard({ score: { value, components, diagnosis }, arrow }: { score: Score; arrow?: string }): VNode {
  return (
    <>
      <div class="score">
        <p class="score-value">
          {value}
          <span class="muted">/100 {arrow}</span>
        </p>
        <dl>
          {(Object.keys(COMPONENTS) as Component[]).map((name) => {
            const [earned, { label, points }] = [components[name], COMPONENTS[name]];
            return (
              <div>
                <dt>{label}</dt>
                <dd>
                  <Bar spans={[[0, (earned ?? 0) / points]]} />
                </dd>
                <dd class="figure muted">{earned === null ? 'no evidence' : `${Math.round(earned)} of ${points}`}</dd>
              </div>
            );
          })}
        </dl>
      </div>
      {diagnosis && (
        <Notice icon="flag">
          <strong>{COMPONENTS[diagnosis.component].label} dropped.</strong> {diagnosis.did} {diagnosis.better}
        </Notice>
      )}
    </>
  );
}
