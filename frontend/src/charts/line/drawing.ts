/** Turn a figure into shapes, back to front, and into notices of what it cannot show. */
import type { Frame } from "../frame";
import { type Mark, type MarkKind, marksOf, NOTICES } from "./marks";
import { type Figure, focusedTraces, linesOf, type Trace } from "./model";
import { bandCorners, outline, type Pen, type Point, polygon } from "./outline";

export interface Shape {
  color: string;
  opacity: number;
  /** Of the stroke. A shape without one is filled. */
  width?: number;
  dash?: readonly number[];
  draw(pen: Pen): unknown;
}

export interface Drawing {
  shapes: Shape[];
  notices: string[];
  /** How many points it has, as a measure of the work to paint it. */
  cost: number;
}

/** Up to here lines are bold. Thin ones read better in a crowd, and are painted many times faster. */
const FEW_TRACES = 16;
const DIMMED = 0.22;
/** Points get dots of their own once they are this many pixels apart. */
const DOT_SPACING = 14;
const MARK_SIZE = 3;
const NO_PEN: Pen = { moveTo() {}, lineTo() {} };

function dots(places: readonly Point[], radius: number) {
  const corners = Array.from({ length: 12 }, (_, index) => (index * Math.PI) / 6);
  return (pen: Pen) => {
    for (const [x, y] of places) {
      polygon(
        pen,
        corners.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]),
      );
    }
  };
}

function drawMark(pen: Pen, { kind, at: [x, y] }: Mark): void {
  const stroke = (...corners: Point[]) =>
    polygon(
      pen,
      corners.map(([right, down]) => [x + right * MARK_SIZE, y + down * MARK_SIZE]),
    );
  const tip = kind === "infinity" || kind === "above" ? -1 : 1;
  if (kind === "nan") for (const side of [-1, 1]) stroke([-1, side], [1, -side]);
  else if (kind.endsWith("infinity")) stroke([0, 0], [0, tip], [-1, -tip], [1, -tip], [0, tip], [0, -tip]);
  else stroke([-1, 0], [0, tip], [1, 0]);
}

function sparsePoints({ x, y, raw = y }: Trace, frame: Frame): Point[] {
  if (x.length < 2) return [];
  const spacing = (frame.x(x[x.length - 1]) - frame.x(x[0])) / (x.length - 1);
  if (!(spacing >= DOT_SPACING)) return [];
  return x
    .map((value, index): Point => [frame.x(value), frame.y(raw[index])])
    .filter((at) => at.every(Number.isFinite));
}

export function draw(figure: Figure, frame: Frame): Drawing {
  const focused = new Set(focusedTraces(figure));
  const few = figure.traces.length <= FEW_TRACES;
  const [bands, behind, lines, signs]: Shape[][] = [[], [], [], []];
  const kinds = new Set<MarkKind>();
  let cost = 0;
  for (const trace of figure.traces.toSorted((a, b) => Number(focused.has(a)) - Number(focused.has(b)))) {
    const { color, dash, raw, band, x } = trace;
    const opacity = focused.has(trace) ? 1 : DIMMED;
    const bold = focused.has(trace) && focused.size <= FEW_TRACES;
    cost += x.length * linesOf(trace).length;
    if (band)
      bands.push({ color, opacity: opacity * 0.17, draw: (pen) => polygon(pen, bandCorners(band, frame)) });
    // Around a lone point, the band has no area: its outline is an error bar.
    if (band && x.length === 1)
      bands.push({
        color,
        opacity: opacity * 0.5,
        width: 2,
        draw: (pen) => polygon(pen, bandCorners(band, frame)),
      });
    if (raw) {
      // Strokes that share a pixel add up, so a dense line must be fainter to look the same.
      const density = Math.max(1, x.length / (frame.right - frame.left));
      const faint = (opacity * (bold ? 0.32 : 0.16)) / density ** 0.4;
      behind.push({ color, opacity: faint, width: 1, draw: (pen) => outline(pen, { x, y: raw }, frame) });
    }
    lines.push({ color, opacity, dash, width: bold ? 1.5 : 1, draw: (pen) => outline(pen, trace, frame) });

    const lone = outline(NO_PEN, trace, frame);
    if (lone.length) signs.push({ color, opacity, draw: dots(lone, few ? 3.2 : 2.4) });
    const sparse = bold ? sparsePoints(trace, frame) : [];
    if (sparse.length) lines.push({ color, opacity: raw ? 0.45 : 1, draw: dots(sparse, 2.1) });
    const marks = marksOf(trace, frame);
    for (const { kind } of marks) kinds.add(kind);
    if (marks.length)
      signs.push({ color, opacity, width: 1.4, draw: (pen) => marks.map((mark) => drawMark(pen, mark)) });
  }
  const notices = Object.entries(NOTICES).flatMap(([kind, text]) =>
    kinds.has(kind as MarkKind) ? text : [],
  );
  notices.push(...(figure.notices ?? []));
  if (frame.x.log && figure.traces.some(({ x }) => x[0] <= 0)) notices.push("x ≤ 0 is off the log scale");
  return { shapes: [bands, behind, lines, signs].flat(), notices, cost };
}
