/** Trace lines and bands in pixels, for a canvas and for SVG alike. */
import { clamp } from "@/lib/numbers";
import type { Frame } from "../frame";
import type { Line } from "./model";

export type Pen = Pick<Path2D, "moveTo" | "lineTo">;
export type Point = readonly [x: number, y: number];

/** Renderers drop or garble lines that reach much further out of sight. */
const FAR = 50_000;
/** A stretch of line shorter than this would not be seen. */
const VISIBLE_LENGTH = 2.5;

/**
 * Draw a line, broken at non-finite values and where x goes back.
 * Returns the places that need a dot to be seen, such as a lone point or one between NaNs.
 */
export function outline(pen: Pen, { x, y }: Line, frame: Frame): Point[] {
  const lone: Point[] = [];
  let start: Point | undefined;
  let seen = false;
  const lift = () => {
    if (start && !seen) lone.push(start);
    start = undefined;
  };
  for (let index = 0; index < x.length; index++) {
    const left = frame.x(x[index]);
    const placed = Number.isFinite(left) && Number.isFinite(y[index]);
    if (!placed || x[index] < x[index - 1]) lift();
    if (!placed) continue;
    const top = clamp(frame.y(y[index]), -FAR, FAR);
    if (start) {
      pen.lineTo(left, top);
      seen ||= Math.abs(left - start[0]) + Math.abs(top - start[1]) > VISIBLE_LENGTH;
    } else {
      pen.moveTo(left, top);
      start = [left, top];
      seen = false;
    }
  }
  lift();
  return lone;
}

export function polygon(pen: Pen, corners: readonly Point[]): void {
  if (corners.length) pen.moveTo(...corners[0]);
  for (const corner of corners.slice(1)) pen.lineTo(...corner);
}

export function bandCorners([lower, upper]: readonly [Line, Line], frame: Frame): Point[] {
  const corners = ({ x, y }: Line) =>
    x
      .map((value, index): Point => [frame.x(value), clamp(frame.y(y[index]), -FAR, FAR)])
      .filter(([left], index) => Number.isFinite(left) && Number.isFinite(y[index]));
  return [...corners(upper), ...corners(lower).reverse()];
}

/** The `d` of an SVG path. */
export function pathData(draw: (pen: Pen) => unknown): string {
  const parts: string[] = [];
  const command = (letter: string) => (x: number, y: number) =>
    parts.push(`${letter}${Math.round(x * 100) / 100} ${Math.round(y * 100) / 100}`);
  draw({ moveTo: command("M"), lineTo: command("L") });
  return parts.join("");
}
