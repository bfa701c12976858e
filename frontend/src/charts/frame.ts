/** Lay two axes out in a box: the plot area, scales and ticks. */
import { clamp, type Range } from "@/lib/numbers";
import { makeScale, type Scale } from "./scale";
import { type AxisKind, type Tick, ticks } from "./ticks";

export interface Axis {
  /** Left to right, or bottom to top. */
  domain: Range;
  kind?: AxisKind;
  log?: boolean;
  title?: string;
  /** In place of the round values of its kind. */
  ticks?(count: number): Tick[];
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The box is the plot area. The size is that of the whole picture. */
export interface Frame extends Box {
  width: number;
  height: number;
  x: Scale;
  y: Scale;
  xTicks: Tick[];
  yTicks: Tick[];
  xTitle?: string;
  yTitle?: string;
  fontSize: number;
}

const X_TICK_SPACING = 75;
const Y_TICK_SPACING = 44;
/** Room inside the plot's sides, so that a first or last point shows whole. */
const INSET = 4;

/** An estimate, which holds for the fonts of the page and of a saved chart. */
export const textWidth = (text: string, fontSize: number) => text.length * fontSize * 0.6;

const ticksOf = ({ domain: [from, to], kind, log, ticks: own }: Axis, count: number) =>
  own?.(count) ?? ticks(from < to ? [from, to] : [to, from], count, kind, log);

function overlap(labelled: readonly Tick[], scale: Scale, fontSize: number): boolean {
  return labelled.slice(1).some((tick, index) => {
    const previous = labelled[index];
    return (
      scale(tick.value) - scale(previous.value) < textWidth(tick.label + previous.label, fontSize) / 2 + 8
    );
  });
}

/** `margins` are left free around the plot, its tick labels and its titles. */
export function layOut(
  xAxis: Axis,
  yAxis: Axis,
  width: number,
  height: number,
  margins: Box,
  fontSize = 11,
): Frame {
  const room = ({ title }: Axis) => (title ? fontSize + 7 : 0);
  const { top } = margins;
  const right = width - margins.right;
  const bottom = height - margins.bottom - fontSize * 2 - room(xAxis);
  const yTicks = ticksOf(yAxis, clamp((bottom - top) / Y_TICK_SPACING, 3, 10));
  const widest = Math.max(26, ...yTicks.map(({ label }) => textWidth(label, fontSize)));
  const left = Math.round(margins.left + room(yAxis) + 8 + widest);
  const x = makeScale(xAxis.domain, [left + INSET, right - INSET], xAxis.log);
  const y = makeScale(yAxis.domain, [bottom, top], yAxis.log);
  let count = clamp((right - left) / X_TICK_SPACING, 2, 12);
  while (count > 1.5 && overlap(ticksOf(xAxis, count), x, fontSize)) count *= 0.75;
  const labels = { xTicks: ticksOf(xAxis, count), yTicks, xTitle: xAxis.title, yTitle: yAxis.title };
  return { width, height, left, top, right, bottom, x, y, ...labels, fontSize };
}
