/** Draw a landscape from above, as contours or as a heat map. */
import { contours } from "d3-contour";
import { makeScale, type Scale, ticks } from "@/charts";
import { type Draw, type Pen, strokeLine } from "@/charts/PointerCanvas";
import { clamp } from "@/lib/numbers";
import { token } from "@/state/theme";
import { COLOR_BAR_WIDTH, colorOf, drawColorBar, drawMarks, type Place, pointFinder } from "./marks";
import { between, resampled, type Terrain } from "./terrain";

const MARGIN = { left: 48, top: 10, bottom: 28 };
const CONTOUR_SIDE = 120;

/** With `bands` as contours, and without as a heat map. */
export function flatPicture(terrain: Terrain, bands?: number): Draw {
  const fill = bands ? contourFiller(terrain, bands) : cellFiller(terrain);
  return (pen, size) => {
    const [right, bottom] = [size.width - COLOR_BAR_WIDTH, size.height - MARGIN.bottom];
    const x = makeScale(terrain.xExtent, [MARGIN.left, right]);
    const y = makeScale(terrain.yExtent, [bottom, MARGIN.top]);
    pen.fillStyle = token("--border-strong"); // Shows where the loss is not finite.
    pen.fillRect(MARGIN.left, MARGIN.top, right - MARGIN.left, bottom - MARGIN.top);
    fill(pen, x, y);
    drawColorBar(pen, size, terrain, bands);

    const ink = token("--text-muted");
    pen.fillStyle = ink;
    pen.textAlign = "center";
    for (const { value: tick, label } of ticks(x.domain, size.width / 90)) {
      pen.fillRect(Math.round(x(tick)), bottom, 1, 4);
      pen.fillText(label, x(tick), bottom + 14);
    }
    pen.textAlign = "right";
    for (const { value: tick, label } of ticks(y.domain, size.height / 70)) {
      pen.fillRect(MARGIN.left - 4, Math.round(y(tick)), 4, 1);
      pen.fillText(label, MARGIN.left - 7, y(tick));
    }
    const place: Place = (spot) => [x(spot.x), y(spot.y)];
    drawMarks(pen, terrain, place);
    return pointFinder(terrain, place);
  };
}

/** A cell's edges lie halfway between the points, so index 0.5 is the first point. */
function edgeAt(axis: readonly number[], scale: Scale, index: number): number {
  if (axis.length === 1) return scale(scale.domain[index < 0.5 ? 0 : 1]);
  return scale(between((i) => axis[i], clamp(index - 0.5, 0, axis.length - 1)));
}

function cellFiller({ xs, ys, grid, heightOf }: Terrain) {
  return (pen: Pen, x: Scale, y: Scale) => {
    const edges = (axis: number[], scale: Scale) =>
      [...axis, 0].map((_, index) => Math.round(edgeAt(axis, scale, index)));
    const [lefts, tops] = [edges(xs, x), edges(ys, y)];
    grid.forEach(({ loss }, index) => {
      if (!Number.isFinite(loss)) return;
      const [i, j] = [index % xs.length, Math.floor(index / xs.length)];
      pen.fillStyle = colorOf(heightOf(loss));
      pen.fillRect(lefts[i], tops[j], lefts[i + 1] - lefts[i], tops[j + 1] - tops[j]);
    });
  };
}

function contourFiller(terrain: Terrain, bands: number) {
  const { xs, ys, heights } = resampled(terrain, CONTOUR_SIDE);
  const levels = Array.from({ length: bands }, (_, band) => band / bands || -1);
  const shapes = contours().size([xs.length, ys.length]).thresholds(levels)(heights);
  return (pen: Pen, x: Scale, y: Scale) => {
    shapes.forEach(({ coordinates }, band) => {
      const rings = coordinates
        .flat()
        .map((ring) => ring.map(([i, j]) => [edgeAt(xs, x, i), edgeAt(ys, y, j)]));
      pen.beginPath();
      for (const ring of rings) {
        pen.moveTo(ring[0][0], ring[0][1]);
        for (const [left, top] of ring) pen.lineTo(left, top);
      }
      pen.fillStyle = colorOf((band + 0.5) / bands);
      pen.fill("evenodd");
      if (band) for (const ring of rings) strokeLine(pen, ring, "#ffffff38", 0.75);
    });
  };
}
