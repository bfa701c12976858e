/** Paint one window of the timeline. */
import type { Schema } from "@/api/client";
import { makeScale, type Scale } from "@/charts";
import { type Pen, strokeLine } from "@/charts/PointerCanvas";
import type { Size } from "@/lib/hooks";
import { clamp, type Range } from "@/lib/numbers";
import { token } from "@/state/theme";
import { formatUs } from "../profile";
import type { Block } from "./blocks";
import { type Layout, ROW, RULER, type Track, topOf } from "./layout";
import { timeTicks } from "./time";

export interface Selection {
  time: Range;
  /** The first and the last lane. */
  lanes?: Range;
}

export interface Scene {
  layout: Layout;
  timeline: Schema<"Timeline">;
  window: Range;
  scrollTop: number;
  dark: boolean;
  blocks: Block[];
  rare: Block[];
  /** With these, all else is dimmed. */
  matches?: Block[];
  counters: Schema<"CounterSamples">[];
  span?: Schema<"SpanDetails">;
  selection?: Selection;
}

const MIN_LABEL_PIXELS = 26;
const COUNTER_COLOR = "#5b7fe8";

/** A name keeps its colour everywhere. Numbers in it do not count, so that steps look alike. */
function colorOf(name: string, dark: boolean): string {
  let hash = 7;
  for (const letter of name.replace(/\d+/g, "")) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0;
  return dark ? `oklch(0.5 0.09 ${hash % 360})` : `oklch(0.8 0.09 ${hash % 360})`;
}

export function paint(pen: Pen, { width, height }: Size, scene: Scene): void {
  const { layout, scrollTop, matches } = scene;
  const x = makeScale(scene.window, [0, width]);
  const { marks } = timeTicks(scene.window, width);
  const tracks = layout.tracks.filter(
    ({ top, height: tall }) => top + tall > scrollTop && top < scrollTop + height,
  );
  pen.fillStyle = token("--grid");
  for (const { value } of marks) pen.fillRect(Math.round(x(value)), 0, 1, height);

  pen.save();
  pen.translate(0, -scrollTop);
  for (const track of tracks) {
    pen.fillStyle = token(track.kind === "process" ? "--surface-sunken" : "--border");
    if (track.kind === "process") pen.fillRect(0, track.top, width, track.height);
    else pen.fillRect(0, track.top + track.height - 1, width, 1);
    if (track.kind === "counter") paintCounter(pen, x, track, scene);
  }
  const strength = matches ? 0.35 : 1;
  paintBlocks(pen, x, scene, scene.blocks, strength, 1);
  paintBlocks(pen, x, scene, scene.rare, strength, 2);
  if (matches) paintBlocks(pen, x, scene, matches, 1, 2, token("--accent"));
  paintSpan(pen, x, scene);
  pen.restore();

  pen.fillStyle = token("--surface");
  pen.fillRect(0, 0, width, RULER);
  paintSelection(pen, x, scene, height);
  for (const { value, label } of marks) {
    pen.fillStyle = token("--border-strong");
    pen.fillRect(Math.round(x(value)), 7, 1, RULER - 7);
    pen.fillStyle = token("--text-muted");
    pen.fillText(label, x(value) + 5, RULER / 2 + 1);
  }
  pen.fillStyle = token("--border-strong");
  pen.fillRect(0, RULER - 1, width, 1);
}

/** Left and right in pixels, cut to the canvas: at a deep zoom a step is billions of pixels wide. */
function across(x: Scale, start: number, end: number, least: number): Range {
  const [left, right] = [x(start), x(end)].map((pixel) => clamp(pixel, -8, x(x.domain[1]) + 8));
  return [left, Math.max(right, left + least)];
}

function paintBlocks(
  pen: Pen,
  x: Scale,
  scene: Scene,
  blocks: Block[],
  strength: number,
  least: number,
  color?: string,
) {
  const colors = new Map<string, string>();
  const ink = token(color ? "--on-accent" : "--text");
  for (const { row, start, end, count, busy, name } of blocks) {
    const top = scene.layout.rows.get(row);
    if (top === undefined || end < x.domain[0] || start > x.domain[1]) continue;
    const [left, right] = across(x, start, end, least);
    const wide = right - left;
    if (!colors.has(name)) colors.set(name, color ?? colorOf(name, scene.dark));
    pen.fillStyle = colors.get(name) as string;
    pen.globalAlpha = strength * (color ? 1 : 0.5 + busy / 2);
    pen.fillRect(left, top, wide > 4 && count === 1 ? wide - 0.6 : wide, ROW - 1);
    if (count > 1 || wide < MIN_LABEL_PIXELS) continue;
    const from = Math.max(left, 0) + 4;
    pen.globalAlpha = Math.min(1, 2 * strength);
    pen.fillStyle = ink;
    pen.fillText(fitted(pen, name.replace(/^void /, ""), right - from - 3), from, top + ROW / 2);
  }
  pen.globalAlpha = 1;
}

function fitted(pen: Pen, name: string, room: number): string {
  const whole = pen.measureText(name).width;
  if (whole <= room) return name;
  let length = Math.floor((name.length * room) / whole);
  while (length > 0 && pen.measureText(`${name.slice(0, length)}…`).width > room) length--;
  return length > 0 ? `${name.slice(0, length)}…` : "";
}

function paintCounter(pen: Pen, x: Scale, { index, top, height }: Track, scene: Scene): void {
  const samples = scene.counters.find(({ counter }) => counter === index);
  const y = makeScale([0, scene.timeline.counters[index].highest || 1], [top + height - 1, top + 4]);
  pen.fillStyle = COUNTER_COLOR;
  pen.globalAlpha = 0.6;
  pen.beginPath();
  samples?.time_us.forEach((time, at) => {
    const [left, right] = across(x, Number(time), Number(samples.time_us[at + 1] ?? scene.timeline.us), 0);
    const bar = (value: unknown, wide: number) => {
      const level = Math.min(y(Number(value)), y(0) - 1);
      pen.rect(left, level, wide, y(0) - level);
    };
    bar(samples.last[at], right - left);
    bar(samples.high[at], 1);
  });
  pen.fill();
  pen.globalAlpha = 1;
}

/** The chosen span's outline, and its arrows. */
function paintSpan(pen: Pen, x: Scale, { span, layout }: Scene): void {
  if (!span) return;
  const ink = token("--text");
  const outline = ({ start_us, us, row }: Schema<"Span">, width: number) => {
    const [left, right] = across(x, start_us, start_us + us, 2);
    pen.lineWidth = width;
    pen.strokeRect(left, topOf(layout, row), right - left, ROW - 1);
  };
  pen.strokeStyle = pen.fillStyle = ink;
  outline(span, 2);
  for (const { source, target } of span.links) {
    outline(source, 1);
    outline(target, 1);
    const [[x0, y0], [x1, y1]] = [source, target].map(({ start_us, row }) => [
      clamp(x(start_us), -1e5, 1e5),
      topOf(layout, row) + ROW / 2,
    ]);
    const bend = clamp(Math.abs(x1 - x0) / 2, 30, 200);
    pen.lineWidth = 1.25;
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.bezierCurveTo(x0 + bend, y0, x1 - bend, y1, x1, y1);
    pen.stroke();
    strokeLine(
      pen,
      [
        [x1 - 6, y1 - 4],
        [x1, y1],
        [x1 - 6, y1 + 4],
      ],
      ink,
      1.5,
    );
  }
}

function paintSelection(pen: Pen, x: Scale, { selection, layout, scrollTop }: Scene, height: number): void {
  if (!selection) return;
  const { time, lanes } = selection;
  const [left, right] = across(x, ...time, 1);
  const chosen = layout.tracks.filter(
    ({ kind, index }) => kind === "lane" && lanes && index >= lanes[0] && index <= lanes[1],
  );
  const last = chosen.at(-1);
  const [top, bottom] = last ? [chosen[0].top - scrollTop, last.top + last.height - scrollTop] : [0, height];
  pen.fillStyle = token("--accent-soft");
  pen.fillRect(left, top, right - left, bottom - top);
  pen.fillRect(left, 0, right - left, RULER);
  pen.fillStyle = token("--accent");
  for (const edge of [left, right]) pen.fillRect(Math.round(edge), 0, 1, height);
  pen.textAlign = "center";
  pen.fillText(formatUs(time[1] - time[0], 4), (left + right) / 2, RULER + 12);
  pen.textAlign = "start";
}
