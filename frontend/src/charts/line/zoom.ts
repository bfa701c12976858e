/** Work out the zoom that a gesture asks for. */

import type { Range } from "@/lib/numbers";
import type { Frame } from "../frame";
import type { Scale } from "../scale";
import { hasWidth } from "./domain";
import type { Zoom } from "./model";
import type { Point } from "./outline";

/** A shorter drag is a click. */
const MIN_DRAG = 5;
/** A drag that strays less than this from the level zooms the x axis alone. */
const MIN_BOX_HEIGHT = 32;

/** The values between two pixels, rounded to a small share of a pixel so that the URL stays short. */
function between(scale: Scale, from: number, to: number): Range {
  const [low, high] = [scale.invert(from), scale.invert(to)].sort((a, b) => a - b);
  const round = (value: number) => {
    const digits = 4 + Math.max(0, Math.ceil(Math.log10(Math.abs(value) / (high - low))));
    return Number(value.toPrecision(Math.min(17, digits || 17)));
  };
  return [round(low), round(high)];
}

const checked = (zoom: Zoom) =>
  [zoom.x, zoom.y ?? zoom.x].every((range) => hasWidth(range)) ? zoom : undefined;

export const isBox = (from: Point, to: Point) => Math.abs(to[1] - from[1]) >= MIN_BOX_HEIGHT;
export const isDrag = (from: Point, to: Point) => Math.abs(to[0] - from[0]) >= MIN_DRAG;

export function dragged(frame: Frame, from: Point, to: Point): Zoom | undefined {
  if (!isDrag(from, to)) return undefined;
  return checked({
    x: between(frame.x, from[0], to[0]),
    y: isBox(from, to) ? between(frame.y, from[1], to[1]) : undefined,
  });
}

/** Widen the x axis by `factor` around a pixel, then move it by `shift` pixels. */
export function moved({ x }: Frame, around: number, factor: number, shift = 0): Zoom | undefined {
  const [from, to] = x.domain.map((end) => around + (x(end) - around) * factor + shift);
  return checked({ x: between(x, from, to) });
}
