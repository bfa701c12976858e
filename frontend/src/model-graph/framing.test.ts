import { expect, test } from "vitest";
import { fitWhole, initialTransform, keepInPlace, nextTo, showBox, type Transform } from "./framing";

const viewport = { width: 1000, height: 800 };
const box = (x: number, y: number) => ({ x, y, width: 100, height: 40 });
const onScreen = (x: number, y: number, transform: Transform) => [
  x * transform.k + transform.x,
  y * transform.k + transform.y,
];

test("a small picture opens whole, and a tall one at its top, large enough to read", () => {
  const small = { width: 300, height: 400 };
  expect(initialTransform(small, box(0, 0), viewport)).toEqual(fitWhole(small, viewport));
  expect(initialTransform({ width: 300, height: 9000 }, box(0, 0), viewport)).toEqual({
    x: 365,
    y: 28,
    k: 0.9,
  });
});

test("the panZoom moves only for a box that is out of sight", () => {
  const transform = { x: 0, y: 0, k: 1 };
  expect(showBox(box(10, 10), transform, viewport)).toBe(transform);
  expect(onScreen(50, 5020, showBox(box(0, 5000), transform, viewport))).toEqual([500, 400]);
});

test("a group that opens stays under the pointer", () => {
  const transform = { x: 7, y: 9, k: 2 };
  const after = keepInPlace(box(0, 0), { x: 40, y: 300, width: 500, height: 900 }, transform);
  expect(onScreen(290, 300, after)).toEqual(onScreen(50, 0, transform));
});

test("arrow keys prefer the box straight ahead", () => {
  const boxes = [box(300, 80), box(0, 80), box(200, 0)];
  expect(nextTo(box(0, 0), boxes, [0, 1])).toBe(boxes[1]);
  expect(nextTo(box(0, 0), boxes, [1, 0])).toBe(boxes[2]);
  expect(nextTo(box(0, 0), boxes, [0, -1])).toBeUndefined();
});
