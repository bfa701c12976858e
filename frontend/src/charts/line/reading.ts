/** Read the traces at a cursor. */
import type { Frame } from "../frame";
import { heightOf } from "./marks";
import type { Trace } from "./model";
import type { Point } from "./outline";

export interface Reading {
  trace: Trace;
  index: number;
  at: Point;
}

/** The point nearest to `x`, or -1. Of several at one x, the first for which `miss` is least. */
export function nearestIndex(xs: readonly number[], x: number, miss = (_index: number) => 0): number {
  let [best, least] = [-1, Infinity];
  for (let index = 0; index < xs.length; index++) {
    const distance = Math.abs(xs[index] - x);
    if (distance < least || (distance === least && best >= 0 && miss(index) < miss(best))) {
      best = index;
      least = distance;
    }
  }
  return best;
}

const rank = ({ trace, index }: Reading) => (Number.isNaN(trace.y[index]) ? -Infinity : trace.y[index]);

/** Each trace's point nearest to the cursor, highest value first. */
export function readAt(traces: readonly Trace[], frame: Frame, x: number, top = 0): Reading[] {
  return traces
    .flatMap((trace): Reading | [] => {
      const index = nearestIndex(trace.x, x, (each) => Math.abs(frame.y(trace.y[each]) - top));
      if (index < 0) return [];
      const height = heightOf({ ...trace, raw: undefined }, index, frame);
      return { trace, index, at: [frame.x(trace.x[index]), height] };
    })
    .sort((a, b) => Number(rank(a) < rank(b)) - Number(rank(a) > rank(b)));
}

export function closest(readings: readonly Reading[], [left, top]: Point): Reading | undefined {
  const distance = ({ at }: Reading) => Math.hypot(at[0] - left, at[1] - top);
  return readings.reduce<Reading | undefined>(
    (best, each) => (best && distance(best) <= distance(each) ? best : each),
    undefined,
  );
}
