/** Paint drawings on canvases, a share in each frame, so that the page keeps answering. */

import type { Frame } from "../frame";
import type { Drawing, Shape } from "./drawing";

const POINTS_PER_FRAME = 50_000;

/** Each yields the number of points that it has just painted. */
const jobs = new Set<Iterator<number>>();
let spent = 0;

function work(): void {
  for (const job of jobs) {
    while (jobs.has(job)) {
      if (spent >= POINTS_PER_FRAME / 2) return;
      const { done, value = 0 } = job.next();
      if (done) jobs.delete(job);
      if (value && !spent) requestAnimationFrame(nextFrame);
      spent += value;
    }
  }
}

function nextFrame(): void {
  spent = 0;
  work();
}

function blank(canvas: HTMLCanvasElement, width: number, height: number) {
  return Object.assign(canvas, { width, height }).getContext("2d") as CanvasRenderingContext2D;
}

function paintShape(
  context: CanvasRenderingContext2D,
  { color, opacity, width, dash = [], draw }: Shape,
): void {
  context.beginPath();
  draw(context);
  context.globalAlpha = opacity;
  if (width) {
    context.strokeStyle = color;
    context.lineWidth = width;
    context.setLineDash(dash);
    context.stroke();
  } else {
    context.fillStyle = color;
    context.fill();
  }
}

/** A drawing that takes several frames is made out of sight, so that the old one stays until it is whole. */
function* paint(canvas: HTMLCanvasElement, { shapes, cost }: Drawing, frame: Frame, done: () => void) {
  const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * devicePixelRatio));
  const slices = Math.max(1, Math.ceil(cost / POINTS_PER_FRAME));
  const target = slices > 1 ? document.createElement("canvas") : canvas;
  const context = blank(target, width, height);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.rect(frame.left, frame.top, frame.right - frame.left, frame.bottom - frame.top);
  context.clip();
  context.lineJoin = "bevel";
  const size = Math.ceil(shapes.length / slices);
  for (let slice = 0; slice < slices; slice++) {
    for (const shape of shapes.slice(slice * size, (slice + 1) * size)) paintShape(context, shape);
    if (slice === slices - 1) break;
    // Browsers put the real work off until the pixels are used.
    blank(document.createElement("canvas"), 1, 1).drawImage(target, 0, 0);
    yield cost / slices;
  }
  if (target !== canvas) blank(canvas, width, height).drawImage(target, 0, 0);
  done();
  return cost / slices;
}

/** Paint at once if this frame has room, and otherwise in turn. Returns a function that calls it off. */
export function schedulePaint(canvas: HTMLCanvasElement, drawing: Drawing, frame: Frame, done: () => void) {
  if (!drawing.shapes.length) {
    canvas.width = 0;
    return done();
  }
  const job = paint(canvas, drawing, frame, done);
  jobs.add(job);
  work();
  return () => void jobs.delete(job);
}
