import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../shared/parts';

export interface Column<Row> {
  title: string;
  /** What it sorts by, and shows unless `show` is given. */
  value: (row: Row) => string | number | null | undefined;
  show?: (row: Row) => ComponentChildren;
  hint?: string;
  isFigure?: boolean;
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  empty: string;
  /** How many rows are shown until the user asks for all. */
  first?: number;
}

export function Table<Row>({ label, rows, columns, empty, first = Infinity }: TableProps<Row>): VNode {
  const [sort, setSort] = useState<{ title: string; direction: 1 | -1 }>();
  const [showsAll, setShowsAll] = useState(false);
  if (rows.length === 0) return <p class="muted none">{empty}</p>;
  const by = columns.find(({ title }) => title === sort?.title)?.value;
  const compare = (a: Row, b: Row): number => {
    const [left, right] = [by?.(a) ?? -Infinity, by?.(b) ?? -Infinity];
    return (left < right ? -1 : left > right ? 1 : 0) * (sort?.direction ?? 1);
  };
  const heading = ({ title, hint, isFigure }: Column<Row>): VNode => {
    const direction = sort?.title === title ? sort.direction : undefined;
    return (
      <th scope="col" class={isFigure ? 'figure' : ''} aria-sort={direction && (direction > 0 ? 'ascending' : 'descending')}>
        <button title={hint} onClick={() => setSort({ title, direction: (direction ?? (isFigure ? 1 : -1)) > 0 ? -1 : 1 })}>
          {title}
          {direction && <Icon name={direction > 0 ? 'arrow-small-up' : 'arrow-small-down'} />}
        </button>
      </th>
    );
  };
  return (
    <div class="table">
      <table aria-label={label}>
        <thead>
          <tr>{columns.map(heading)}</tr>
        </thead>
        <tbody>
          {rows
            .toSorted(compare)
            .slice(0, showsAll ? undefined : first)
            .map((row) => (
              <tr>
                {columns.map(({ value, show = value, isFigure }) => (
                  <td class={isFigure ? 'figure' : ''}>{show(row) ?? '–'}</td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
      {rows.length > first && (
        <button class="link more" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${rows.length}`}
        </button>
      )}
    </div>
  );
}

/** A track from 0 to 1 with stretches painted on it. The figures beside it say the same in words. */
export function Bar({ spans }: { spans: [from: number, to: number, style?: 'faint' | 'tick'][] }): VNode {
  return (
    <span class="bar" aria-hidden="true">
      {spans.map(([from, to, style]) => (
        <span class={style} style={{ left: `${100 * from}%`, width: `${100 * (to - from)}%` }} />
      ))}
    </span>
  );
}
