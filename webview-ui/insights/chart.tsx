import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';

export interface Series {
  label: string;
  values: (number | null)[];
  /** One of the theme's chart colours. */
  colour: 'blue' | 'red' | 'green' | 'purple';
  shape: 'line' | 'dots' | 'bars';
}

interface ChartProps {
  /** What the chart shows, for those who cannot see it. */
  summary: string;
  /** The name of each point along the horizontal axis. */
  labels: string[];
  series: Series[];
  top?: number;
  onPick?: (index: number) => void;
}

const HEIGHT = 170;

export function Chart({ summary, labels, series, top, onPick }: ChartProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const themed = (name: string) => (): string => getComputedStyle(element).getPropertyValue(`--vscode-${name}`);
    const axis: uPlot.Axis = {
      stroke: themed('foreground'),
      font: `11px ${getComputedStyle(element).fontFamily}`,
      ticks: { show: false },
      grid: { stroke: '#8883', width: 1 },
    };
    const toSeries = ({ label, colour, shape }: Series): uPlot.Series => ({
      label,
      stroke: themed(`charts-${colour}`),
      fill: shape === 'bars' ? themed(`charts-${colour}`) : undefined,
      width: shape === 'line' ? 2 : 0,
      spanGaps: true,
      paths: shape === 'bars' ? uPlot.paths.bars?.({ size: [0.7, 24] }) : shape === 'dots' ? () => null : undefined,
      points: { show: shape === 'dots', size: 4, fill: themed(`charts-${colour}`) },
    });
    const options: uPlot.Options = {
      width: element.clientWidth,
      height: HEIGHT,
      padding: [8, 16, 0, 0],
      cursor: { y: false, drag: { x: false } },
      scales: {
        x: { time: false, range: [-0.5, labels.length - 0.5] },
        y: { range: (_, _low, high) => [0, top ?? (high > 0 ? high * 1.05 : 1)] },
      },
      axes: [
        { ...axis, grid: { show: false }, size: 26, space: 100, values: (_, ticks) => ticks.map((tick) => labels[tick] ?? '') },
        { ...axis, size: 40 },
      ],
      series: [{ label: 'When', value: (_, index) => labels[index] ?? '' }, ...series.map(toSeries)],
    };
    const plot = new uPlot(options, [labels.map((_, index) => index), ...series.map(({ values }) => values)], element);
    plot.over.addEventListener('click', () => typeof plot.cursor.idx === 'number' && onPick?.(plot.cursor.idx));
    const resizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    const theming = new MutationObserver(() => plot.redraw(true, true));
    resizing.observe(element);
    theming.observe(document.documentElement, { attributeFilter: ['style'] });
    return () => {
      resizing.disconnect();
      theming.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify([labels, series])]);
  return <div class="chart" ref={box} role="img" aria-label={summary} />;
}

/** The mean of each value and the known ones among the nine before it. */
export function smoothed(values: (number | null)[]): (number | null)[] {
  return values.map((_, index) => {
    const known = values.slice(Math.max(0, index - 9), index + 1).filter((value) => value !== null);
    return known.length === 0 ? null : Math.round((10 * known.reduce((total, value) => total + value, 0)) / known.length) / 10;
  });
}

export function shortDay(timestamp: string): string {
  return SHORT_DAY.format(new Date(timestamp));
}

const SHORT_DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
