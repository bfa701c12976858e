/** Draw an embedding's points, in 2D or 3D. A plain canvas is quick enough, so no WebGL is needed. */

import { type Pen, strokeLine, writeLabel } from "@/charts/PointerCanvas";
import type { Size } from "@/lib/hooks";
import { clamp } from "@/lib/numbers";
import { type Camera, type Project, projector } from "@/orbit/camera";
import { channels } from "@/runs/colors";
import { token } from "@/state/theme";
import type { Coloring, Embedding } from "./labels";

/** Above this many, points are written straight into the pixels, and have no thumbnails. */
const MAX_DRAWN_SHAPES = 10_000;
const MAX_LABELS = 40;
const MAX_LABEL_CHARS = 28;
const REACH_PIXELS = 14;
const MARGIN_PIXELS = 36;
const FADED = 0.14;

export interface Sheet {
  image: HTMLImageElement;
  width: number;
  height: number;
}

export interface Scene {
  cloud: Cloud;
  camera: Camera;
  coloring: Coloring;
  labels: readonly string[];
  /** When given, the others fade. The first few are labelled. */
  highlighted?: readonly number[];
  selected: number | null;
  sheet?: Sheet;
}

/** The components, centred and scaled alike so that distances keep their meaning. */
export function cloudOf({ components, explained }: Embedding, solid: boolean) {
  const axes = components.map((row, axis) =>
    axis < 2 || solid ? Float64Array.from(row, Number) : new Float64Array(row.length),
  );
  const reach = axes.map((values) => {
    const min = values.reduce((least, value) => Math.min(least, value || 0), 0);
    const max = values.reduce((most, value) => Math.max(most, value || 0), 0);
    for (let index = 0; index < values.length; index++) values[index] -= (min + max) / 2;
    return (max - min) / 2;
  });
  const radius =
    axes[0].reduce(
      (most, x, index) => Math.max(most, Math.hypot(x, axes[1][index], axes[2][index]) || 0),
      0,
    ) || 1;
  const names = explained.map((share, axis) => `PC${axis + 1} ${(100 * Number(share)).toFixed(1)}%`);
  return { axes, reach, radius, solid, names };
}

type Cloud = ReturnType<typeof cloudOf>;

/** The source rectangle of a point's thumbnail. */
export function cellOf({ image, width, height }: Sheet, index: number) {
  const columns = Math.max(1, Math.floor(image.naturalWidth / width));
  return [(index % columns) * width, Math.floor(index / columns) * height, width, height] as const;
}

/** Returns the way to find the point at a place. */
export function drawCloud(pen: Pen, size: Size, scene: Scene) {
  const { axes, reach, radius, solid } = scene.cloud;
  const [across, up] = [size.width, size.height].map((side) => Math.max(1, side / 2 - MARGIN_PIXELS));
  const flatUnit = Math.min(across / reach[0], up / reach[1]);
  const unit = solid || !Number.isFinite(flatUnit) ? Math.min(across, up) / radius : flatUnit;
  const project = projector(scene.camera, size, unit);
  const count = axes[0].length;
  const [xs, ys, nearness] = axes.map(() => new Float32Array(count));
  for (let index = 0; index < count; index++) {
    const point = project(axes[0][index], axes[1][index], axes[2][index]);
    xs[index] = point[0];
    ys[index] = point[1];
    nearness[index] = point[2] / radius;
  }
  const inSight = (index: number) =>
    xs[index] >= 0 && xs[index] < size.width && ys[index] >= 0 && ys[index] < size.height;
  const places = { xs, ys, nearness, inSight };

  drawAxes(pen, scene.cloud, project);
  const visible: number[] = [];
  for (let index = 0; index < count; index++) if (inSight(index)) visible.push(index);
  const drawPoints = (points: number[], opacity: number) =>
    (points.length > MAX_DRAWN_SHAPES ? drawSquares : drawShapes)(
      pen,
      scene,
      places,
      points,
      opacity,
      visible.length,
    );
  drawPoints(visible, scene.highlighted ? FADED : 0.9);
  const highlighted = scene.highlighted?.filter(inSight) ?? [];
  drawPoints([...highlighted], 1);
  drawLabels(
    pen,
    scene,
    places,
    scene.highlighted ? highlighted : visible.length <= MAX_LABELS ? visible : [],
  );

  return (x: number, y: number) => {
    let [best, least] = [-1, REACH_PIXELS ** 2];
    for (const index of visible) {
      const squared = (xs[index] - x) ** 2 + (ys[index] - y) ** 2;
      if (squared < least) [best, least] = [index, squared];
    }
    return best < 0 ? undefined : { index: best, x: xs[best], y: ys[best] };
  };
}

type Places = Record<"xs" | "ys" | "nearness", Float32Array>;

function drawAxes(pen: Pen, { reach, radius, solid, names }: Cloud, project: Project): void {
  pen.textAlign = "center";
  for (const axis of solid ? [0, 1, 2] : [0, 1]) {
    const [start, end] = [-1, 1].map((sign) => {
      const along = (other: number) => (other === axis ? sign * (solid ? radius : reach[axis]) : 0);
      return project(along(0), along(1), along(2));
    });
    strokeLine(pen, [start, end], token("--border-strong"));
    pen.fillStyle = token("--text-muted");
    pen.fillText(names[axis], end[0], end[1] - 18);
  }
}

function drawShapes(
  pen: Pen,
  scene: Scene,
  places: Places,
  points: number[],
  opacity: number,
  crowd: number,
) {
  const { coloring, sheet, cloud } = scene;
  const { xs, ys, nearness } = places;
  const typical = clamp(110 / Math.sqrt(crowd), 1.8, 5);
  pen.globalAlpha = opacity;
  for (const index of cloud.solid ? points.sort((a, b) => nearness[a] - nearness[b]) : points) {
    const radius = typical * (1 + 0.3 * nearness[index]);
    pen.fillStyle = coloring.palette[coloring.indices[index]];
    if (sheet) {
      const scale = (3 * radius) / Math.max(sheet.width, sheet.height);
      const [across, up] = [sheet.width * scale, sheet.height * scale];
      const [left, top] = [xs[index] - across, ys[index] - up];
      pen.fillRect(left - 2, top - 2, 2 * across + 4, 2 * up + 4);
      pen.drawImage(sheet.image, ...cellOf(sheet, index), left, top, 2 * across, 2 * up);
    } else {
      pen.beginPath();
      pen.arc(xs[index], ys[index], radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
}

/** Small squares, of which the nearest wins each pixel. */
function drawSquares(
  pen: Pen,
  { coloring }: Scene,
  { xs, ys, nearness }: Places,
  points: number[],
  opacity: number,
) {
  const { width, height } = pen.canvas;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const depths = new Float32Array(width * height).fill(-Infinity);
  const inks = new Uint32Array(
    Uint8Array.from(coloring.palette.flatMap((color) => [...channels(color), 255 * opacity])).buffer,
  );
  const ratio = devicePixelRatio;
  const side = Math.round(2 * ratio);
  for (const index of points) {
    const left = Math.min(width - side, Math.floor(xs[index] * ratio));
    const top = Math.min(height - side, Math.floor(ys[index] * ratio));
    for (let row = top; row < top + side; row++) {
      for (let pixel = row * width + left, end = pixel + side; pixel < end; pixel++) {
        if (nearness[index] < depths[pixel] - 1e-6) continue;
        depths[pixel] = nearness[index];
        pixels[pixel] = inks[coloring.indices[index]];
      }
    }
  }
  const layer = new OffscreenCanvas(width, height);
  layer.getContext("2d")?.putImageData(image, 0, 0);
  pen.drawImage(layer, 0, 0, width / ratio, height / ratio);
}

/** A label that would cover an earlier one is left out. */
function drawLabels(
  pen: Pen,
  { labels, selected, sheet }: Scene,
  { xs, ys }: Places,
  points: number[],
): void {
  const [ink, paper] = [token("--text"), token("--surface")];
  const clear = sheet ? 22 : 9;
  if (selected !== null) {
    pen.beginPath();
    pen.arc(xs[selected], ys[selected], clear + 1, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: ink, lineWidth: 2 });
    pen.stroke();
  }
  pen.textAlign = "left";
  const taken: [left: number, right: number, y: number][] = [];
  for (const index of points.slice(0, MAX_LABELS)) {
    const label = labels[index];
    const text = label.length > MAX_LABEL_CHARS ? `${label.slice(0, MAX_LABEL_CHARS)}…` : label;
    const [gap, { width }] = [clear + (index === selected ? 5 : 0), pen.measureText(text)];
    const fits = xs[index] + gap + width < pen.canvas.clientWidth;
    const left = xs[index] + (fits ? gap : -gap - width);
    const [right, y] = [left + width, ys[index]];
    if (taken.some((other) => left < other[1] && other[0] < right && Math.abs(other[2] - y) < 13)) continue;
    taken.push([left, right, y]);
    writeLabel(pen, text, left, y, ink, paper);
  }
}
