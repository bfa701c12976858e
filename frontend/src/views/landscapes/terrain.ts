/** A landscape made ready to draw: losses as heights from 0 to 1, and the marks that lie on it. */
import { scaleLinear, scaleLog } from "d3-scale";
import type { Answer } from "@/api/client";
import { rangeOf } from "@/lib/numbers";

export type Surface = Answer<"/landscapes/surface">;

export interface Spot {
  x: number;
  y: number;
  loss: number;
  /** For a checkpoint or the convergence point. */
  title?: string;
  label?: string;
}

function extent(values: readonly number[]): [number, number] {
  if (!values.some(Number.isFinite)) return [0, 1];
  const [min, max] = rangeOf(values);
  const pad = min < max ? 0 : Math.abs(min) / 2 || 0.5;
  return [min - pad, max + pad];
}

export function terrainOf(surface: Surface, { log, showPath }: { log: boolean; showPath: boolean }) {
  const [xs, ys] = [surface.x.map(Number), surface.y.map(Number)];
  const grid: Spot[] = surface.z.flatMap((row, j) =>
    row.map((loss, i) => ({ x: xs[i], y: ys[j], loss: Number(loss) })),
  );
  const placed = ({ x, y }: Spot) => showPath && Number.isFinite(x + y);
  const { path: logged, convergence_point: point } = surface;
  const path: Spot[] = (
    logged?.intervals.map((number, index) => ({
      x: Number(logged.x[index]),
      y: Number(logged.y[index]),
      loss: Number(logged.z[index]),
      title: `Checkpoint at ${surface.unit} ${number}`,
      label: `${number}`,
    })) ?? []
  ).filter(placed);
  const convergence: Spot[] = (point ? [point.map(Number)] : [])
    .map(([x, y, loss]) => ({ x, y, loss, title: "Convergence point" }))
    .filter(placed);

  const all = [...grid, ...path, ...convergence];
  const losses = extent(all.map(({ loss }) => loss));
  const logarithmic = log && losses[0] > 0;
  const height = (logarithmic ? scaleLog() : scaleLinear()).domain(losses).unknown(Number.NaN);
  return {
    xs,
    ys,
    /** Row by row. */
    grid,
    path,
    convergence,
    xExtent: extent(all.map(({ x }) => x)),
    yExtent: extent(all.map(({ y }) => y)),
    logarithmic,
    /** NaN for a loss that is not finite. */
    heightOf: (loss: number) => (Number.isFinite(loss) ? height(loss) : Number.NaN),
    lossAt: (level: number) => height.invert(level),
  };
}

export type Terrain = ReturnType<typeof terrainOf>;

/** The value at a fractional index. It is exact at whole ones, even beside a NaN. */
export function between(at: (index: number) => number, index: number): number {
  const [before, share] = [Math.floor(index), index % 1];
  return share ? at(before) * (1 - share) + at(before + 1) * share : at(before);
}

/** Heights on a grid of about `side` points a side, so that a coarse landscape has smooth contours. */
export function resampled({ xs, ys, grid, heightOf }: Terrain, side: number) {
  const factor = Math.max(1, Math.floor(side / Math.max(xs.length, ys.length)));
  const indices = ({ length }: number[]) =>
    Array.from({ length: (length - 1) * factor + 1 }, (_, index) => index / factor);
  const [columns, rows] = [indices(xs), indices(ys)];
  const coarse = grid.map(({ loss }) => heightOf(loss));
  return {
    xs: columns.map((column) => between((i) => xs[i], column)),
    ys: rows.map((row) => between((j) => ys[j], row)),
    heights: rows.flatMap((row) =>
      columns.map((column) => between((j) => between((i) => coarse[j * xs.length + i], column), row)),
    ),
  };
}
