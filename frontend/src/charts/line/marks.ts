/** Find the values that a line cannot show, and where to mark them. */
import { clamp } from "@/lib/numbers";
import type { Frame } from "../frame";
import type { Trace } from "./model";
import type { Point } from "./outline";

export type MarkKind = "nan" | "infinity" | "-infinity" | "above" | "below" | "nonpositive";

export interface Mark {
  kind: MarkKind;
  at: Point;
}

/** Marks of one kind and trace keep this far apart. */
const SPACING = 12;
/** From the plot's edge. */
const MARK_INSET = 5;

export const NOTICES: Record<MarkKind, string> = {
  nan: "× NaN",
  infinity: "▲ +∞",
  "-infinity": "▼ −∞",
  above: "∧ clipped above",
  below: "∨ clipped below",
  nonpositive: "∨ ≤ 0, off the log scale",
};

function kindOf(value: number, { y }: Frame): MarkKind | undefined {
  if (value >= y.domain[0] && value <= y.domain[1]) return undefined;
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "infinity" : "-infinity";
  if (value > y.domain[1]) return "above";
  return y.log && value <= 0 ? "nonpositive" : "below";
}

/** The height at which a point is marked. A NaN stays level with the last value before it. */
export function heightOf(trace: Trace, index: number, frame: Frame): number {
  let value = (trace.raw ?? trace.y)[index];
  for (let before = index - 1; Number.isNaN(value) && before >= 0; before--) value = trace.y[before];
  if (Number.isNaN(value)) return (frame.top + frame.bottom) / 2;
  return clamp(frame.y(value), frame.top + MARK_INSET, frame.bottom - MARK_INSET);
}

export function marksOf(trace: Trace, frame: Frame): Mark[] {
  const marks: Mark[] = [];
  const latest: Partial<Record<MarkKind, number>> = {};
  const values = trace.raw ?? trace.y;
  for (let index = 0; index < values.length; index++) {
    const kind = kindOf(values[index], frame);
    if (!kind) continue;
    const left = frame.x(trace.x[index]);
    if (!(left >= frame.left && left <= frame.right)) continue;
    if (Math.abs(left - (latest[kind] ?? -Infinity)) < SPACING) continue;
    latest[kind] = left;
    marks.push({ kind, at: [left, heightOf(trace, index, frame)] });
  }
  return marks;
}
