import { expect, test } from "vitest";
import { layOut } from "../frame";
import { axesOf } from "./domain";
import { draw } from "./drawing";
import type { Figure, Trace } from "./model";
import { outline, pathData } from "./outline";
import { readAt } from "./reading";
import { dragged, moved } from "./zoom";

const NAN = Number.NaN;

function trace(y: number[], owner = "a", x = y.map((_, index) => index)): Trace {
  return { owner, label: owner, color: "#000000", x, y };
}

function chart(traces: Trace[], options: Partial<Figure> = {}) {
  const figure: Figure = { title: "loss", traces, xKind: "step", xLabel: "Step", ...options };
  const frame = layOut(...axesOf(figure), 400, 300, { left: 0, top: 0, right: 0, bottom: 0 });
  return { frame, ...draw(figure, frame) };
}

test("a lone point, one between NaNs and a very short run get dots", () => {
  const dots = (line: Trace) =>
    outline({ moveTo() {}, lineTo() {} }, line, chart([line, trace([0, 9], "b", [0, 1e4])]).frame);
  expect(dots(trace([4]))).toHaveLength(1);
  expect(dots(trace([1, 5, NAN, 3, NAN]))).toHaveLength(1);
  expect(dots(trace([1, 1, 1]))).toHaveLength(1);
  expect(dots(trace([1, 5]))).toHaveLength(0);
});

test("a line breaks where its steps go back", () => {
  const line = trace([1, 2, 3, 4], "a", [0, 1, 0, 1]);
  expect(pathData((pen) => outline(pen, line, chart([line]).frame)).replace(/[^ML]/g, "")).toBe("MLML");
});

test("non-finite values are marked, and leave the axis to the finite ones", () => {
  const { frame, notices } = chart([trace([1, 2]), trace([NAN, Infinity, -Infinity], "b")]);
  expect(frame.y.domain).toEqual(chart([trace([1, 2])]).frame.y.domain);
  expect(notices).toEqual(["× NaN", "▲ +∞", "▼ −∞"]);
});

test.each([[[]], [[NAN]], [[0, 0]], [[-3]], [[1e308, -1e308]], [[5e-324, 1e-323]], [[0.1, 0.1 + 1e-16]]])(
  "the axes are usable for %j",
  (values) => {
    for (const logY of [false, true]) {
      const { frame, shapes } = chart([trace(values)], { logY, ignoreOutliers: logY });
      expect(frame.yTicks.length).toBeGreaterThan(1);
      expect(frame.yTicks.every(({ value }) => Number.isFinite(frame.y(value)))).toBe(true);
      expect(shapes.map((shape) => pathData(shape.draw)).join()).not.toMatch(/NaN|Infinity/);
    }
  },
);

test("nothing is clipped without a notice", () => {
  const raw = Array.from({ length: 100 }, (_, index) => (index === 50 ? 1000 : 1 + (index % 3)));
  const spiky = [{ ...trace(raw.map(() => 2)), raw }];
  expect(chart(spiky).frame.y.domain[1]).toBeGreaterThan(1000);
  expect(chart(spiky).notices).toEqual([]);
  expect(chart(spiky, { ignoreOutliers: true }).frame.y.domain[1]).toBeCloseTo(3.08);
  expect(chart(spiky, { ignoreOutliers: true }).notices).toEqual(["∧ clipped above"]);
  expect(chart(spiky, { zoom: { x: [0, 40], y: [2, 9] } }).notices).toEqual(["∨ clipped below"]);
  expect(chart([trace([1, 0, 2])], { logY: true }).notices).toEqual(["∨ ≤ 0, off the log scale"]);
});

test("the y axis fits what is in sight, or in focus", () => {
  expect(chart([trace([900, 1, 2, 3])], { zoom: { x: [1, 3] } }).frame.y.domain[1]).toBeLessThan(4);
  expect(chart([trace([10, 20])], { zoom: { x: [0.4, 0.6] } }).frame.y.domain).toEqual([9.6, 20.4]);
  expect(chart([trace([1, 2]), trace([1, 900], "b")], { focus: "a" }).frame.y.domain[1]).toBeLessThan(3);
});

test("readings are sorted by value, with NaN last", () => {
  const traces = [trace([0, NAN], "nan"), trace([0, 1], "low"), trace([7], "ended"), trace([0, 5], "high")];
  const readings = readAt(traces, chart(traces).frame, 0.9);
  expect(readings.map(({ trace }) => trace.owner)).toEqual(["ended", "high", "low", "nan"]);
});

test("a level drag zooms x, a box zooms both, and a click neither", () => {
  const { frame } = chart([trace([0, 10], "a", [0, 100])]);
  const at = (x: number, y: number) => [frame.x(x), frame.y(y)] as const;
  expect(dragged(frame, at(60, 5), at(20, 5.2))).toEqual({ x: [20, 60] });
  expect(dragged(frame, at(20, 8), at(60, 2))).toEqual({ x: [20, 60], y: [2, 8] });
  expect(dragged(frame, at(20, 5), at(20.1, 5))).toBeUndefined();
  expect(moved(frame, frame.x(80), 0.5)).toEqual({ x: [40, 90] });
});
