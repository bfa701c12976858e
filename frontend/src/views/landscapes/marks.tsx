/** What every picture of a landscape has: the path, the convergence point, a colour bar and a read-out. */

import { interpolateViridis } from "d3-scale-chromatic";
import { Facts } from "@/charts";
import { type Draw, type Pen, strokeLine, writeLabel } from "@/charts/PointerCanvas";
import { formatNumber } from "@/lib/format";
import type { Size } from "@/lib/hooks";
import { nearest } from "@/lib/numbers";
import { token } from "@/state/theme";
import type { Spot, Terrain } from "./terrain";

export const COLOR_BAR_WIDTH = 72;
export const colorOf = interpolateViridis;

// The marks lie on the colour map, which is the same in both themes.
const LIGHT = "#ffffff";
const DARK = "#14161c";
const CONVERGENCE = "#ff4d6a";
const MARK_REACH_PIXELS = 9;
const GRID_REACH_PIXELS = 40;
const LABEL_ROOM_PIXELS = 18;

/** A spot's place in pixels. */
export type Place = (spot: Spot) => readonly number[];

export function drawMarks(pen: Pen, { path, convergence }: Terrain, place: Place): void {
  const points = path.map(place);
  strokeLine(pen, points, DARK, 3.5);
  strokeLine(pen, points, LIGHT, 1.5);
  const dot = ([x, y]: readonly number[], radius: number, fill: string, rim: string) => {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: 1.5 });
    pen.fill();
    pen.stroke();
  };
  for (const point of points) dot(point, 3.5, LIGHT, DARK);
  for (const spot of convergence) dot(place(spot), 5.5, CONVERGENCE, LIGHT);
  pen.textAlign = "center";
  const labelled: (readonly number[])[] = [];
  points.forEach(([x, y], index) => {
    if (labelled.some((other) => Math.hypot(other[0] - x, other[1] - y) < LABEL_ROOM_PIXELS)) return;
    labelled.push([x, y]);
    writeLabel(pen, path[index].label ?? "", x, y - 12, LIGHT, DARK);
  });
}

/** With `bands`, in that many steps. */
export function drawColorBar(pen: Pen, { width, height }: Size, terrain: Terrain, bands = 128): void {
  const [left, top, length] = [width - COLOR_BAR_WIDTH + 12, 26, height - 56];
  pen.fillStyle = token("--surface");
  pen.fillRect(width - COLOR_BAR_WIDTH + 6, 0, COLOR_BAR_WIDTH, height);
  for (let band = 0; band < bands; band++) {
    pen.fillStyle = colorOf((band + 0.5) / bands);
    pen.fillRect(left, top, 8, length * (1 - band / bands));
  }
  pen.fillStyle = token("--text-muted");
  pen.textAlign = "left";
  pen.fillText(terrain.logarithmic ? "Loss (log)" : "Loss", left, top - 14);
  for (const level of [0, 0.25, 0.5, 0.75, 1])
    pen.fillText(formatNumber(terrain.lossAt(level), 3), left + 12, top + length * (1 - level));
}

/** Only logged values are read out: a mark near the pointer, or else the nearest point of the grid. */
export function pointFinder(terrain: Terrain, place: Place): ReturnType<Draw> {
  return (x, y) => {
    const distance = (spot: Spot) => {
      const [left, top] = place(spot);
      return Math.hypot(left - x, top - y);
    };
    const within = (reach: number, spots: readonly Spot[]) => {
      const spot = nearest(spots, distance);
      return spot && distance(spot) < reach ? spot : undefined;
    };
    const spot =
      within(MARK_REACH_PIXELS, [...terrain.path, ...terrain.convergence]) ??
      within(GRID_REACH_PIXELS, terrain.grid);
    if (!spot) return undefined;
    const [left, top] = place(spot);
    const facts = { Loss: formatNumber(spot.loss), x: formatNumber(spot.x, 4), y: formatNumber(spot.y, 4) };
    const readout = (
      <>
        <b>{spot.title}</b>
        <Facts facts={facts} />
      </>
    );
    return { x: left, y: top, readout };
  };
}
