/** What a line chart is given. */
import type { Range } from "@/lib/numbers";
import type { AxisKind } from "../ticks";

export interface Line {
  /** In the order written, which need not be rising. */
  x: readonly number[];
  y: readonly number[];
}

export interface LegendEntry {
  label: string;
  color: string;
  dash?: readonly number[];
  owner?: string;
}

export interface Trace extends Line, LegendEntry {
  /** The run or group it belongs to. Traces are emphasised by owner. */
  owner: string;
  /** The values before smoothing, drawn faintly behind `y`. */
  raw?: readonly number[];
  band?: readonly [lower: Line, upper: Line];
  /** The tooltip's further cells for a point, by column title. */
  details?(index: number): Record<string, string>;
  /** The title of its value in the tooltip: "Value" by default. */
  valueTitle?: string;
}

export interface Zoom {
  x: Range;
  /** Without it, the axis fits the points in sight. */
  y?: Range;
}

export interface Figure {
  title: string;
  traces: readonly Trace[];
  xKind: AxisKind;
  /** Charts with the same x label share a cursor. */
  xLabel: string;
  /** Written below the axis, where that is not the one that the reader expects. */
  xTitle?: string;
  /** Said above the chart, with what it cannot show. */
  notices?: readonly string[];
  logX?: boolean;
  logY?: boolean;
  ignoreOutliers?: boolean;
  zoom?: Zoom;
  /** An owner: the y axis fits its traces, and the others are dimmed. */
  focus?: string;
}

/** A point worth a look. */
export interface Marker {
  trace: Trace;
  x: number;
  text: string;
  /** A finding, the default, is a button above its point. A resume is a mark on the line. */
  kind?: "finding" | "resume";
  active?: boolean;
  onClick?(): void;
}

/** The focus counts only where the chart has a trace of it. */
export function focusedTraces({ traces, focus }: Figure): readonly Trace[] {
  const own = traces.filter(({ owner }) => owner === focus);
  return own.length ? own : traces;
}

/** Every line that a trace draws. */
export function linesOf(trace: Trace): Line[] {
  return [trace, ...(trace.raw ? [{ x: trace.x, y: trace.raw }] : []), ...(trace.band ?? [])];
}
