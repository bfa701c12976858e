/** Choose what part of a picture a viewport shows. A point `p` of the picture is drawn at `p * k + (x, y)`. */
import type { Size } from "@/lib/hooks";
import { clamp } from "@/lib/numbers";

export interface Rect extends Size {
  x: number;
  y: number;
}
export interface Transform {
  x: number;
  y: number;
  k: number;
}

const MARGIN = 28;
const OVERVIEW_SCALE = 0.5;
const READABLE_SCALE = 0.7;
const NATURAL_SCALE = 1.15;

function scaleToFit(content: Size, viewport: Size): number {
  const room = (side: keyof Size) => Math.max(viewport[side] - 2 * MARGIN, 1) / content[side];
  return Math.min(room("width"), room("height"), NATURAL_SCALE);
}

export function centredOn(x: number, y: number, k: number, viewport: Size): Transform {
  return { x: viewport.width / 2 - x * k, y: viewport.height / 2 - y * k, k };
}

export function fitWhole(picture: Size, viewport: Size): Transform {
  return centredOn(picture.width / 2, picture.height / 2, scaleToFit(picture, viewport), viewport);
}

/** The whole picture if it can be read that way, and otherwise its top, around the box `first`. */
export function initialTransform(picture: Size, first: Rect | undefined, viewport: Size): Transform {
  if (scaleToFit(picture, viewport) >= READABLE_SCALE || !first) return fitWhole(picture, viewport);
  const k = clamp(scaleToFit({ ...picture, height: 1 }, viewport), OVERVIEW_SCALE, 0.9);
  const half = Math.min(viewport.width / k, picture.width) / 2;
  const middle = clamp(first.x + first.width / 2, half, picture.width - half);
  const transform = centredOn(middle, picture.height / 2, k, viewport);
  return { ...transform, y: Math.max(transform.y, MARGIN) };
}

/** `transform` if that shows the box, and otherwise a readable transform that does, or that shows its top. */
export function showBox(box: Rect, transform: Transform, viewport: Size): Transform {
  const k = Math.max(Math.min(Math.max(transform.k, 0.9), scaleToFit(box, viewport)), READABLE_SCALE);
  const [left, top] = [box.x * transform.k + transform.x, box.y * transform.k + transform.y];
  const [width, height] = [box.width * transform.k, box.height * transform.k];
  const inSight = left >= 0 && top >= 0 && left + width <= viewport.width && top + height <= viewport.height;
  if (inSight && transform.k >= READABLE_SCALE / 2) return transform;
  const centred = centredOn(box.x + box.width / 2, box.y + box.height / 2, k, viewport);
  return { ...centred, y: Math.max(centred.y, MARGIN - box.y * k) };
}

/** The transform in which a box that moved or grew keeps the middle of its top edge in place. */
export function keepInPlace(before: Rect, after: Rect, transform: Transform): Transform {
  const shift = before.x + before.width / 2 - after.x - after.width / 2;
  return {
    x: transform.x + shift * transform.k,
    y: transform.y + (before.y - after.y) * transform.k,
    k: transform.k,
  };
}

/** The nearest box in a direction, such as [0, 1] for down. Boxes straight ahead are preferred. */
export function nextTo<T extends Rect>(from: Rect, boxes: readonly T[], [dx, dy]: readonly number[]) {
  let best: T | undefined;
  let least = Infinity;
  for (const box of boxes) {
    const [x, y] = [box.x + box.width / 2 - from.x - from.width / 2, box.y - from.y];
    const ahead = x * dx + y * dy;
    const cost = ahead + Math.abs(x * dy + y * dx) * (dy ? 0.5 : 4);
    if (ahead > 20 && cost < least) [best, least] = [box, cost];
  }
  return best;
}
