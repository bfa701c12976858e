import { expect, test } from "vitest";
import { eventsOf, isSame } from "./events";
import type { Finding } from "./kinds";

const finding = (fields: Partial<Finding>) =>
  ({ run: "a", tag: "loss", kind: "spike", step: 5, last_step: 6, job: 0, event: 0, ...fields }) as Finding;

test("findings are one event only within their run", () => {
  const events = eventsOf([finding({}), finding({ tag: "grad" }), finding({ run: "b" })]);
  expect(events.map((event) => event.map(({ tag }) => tag))).toEqual([["loss", "grad"], ["loss"]]);
});

test("a later spike is new, and a trend whose step moved is not", () => {
  expect(isSame(finding({ last_step: 5 }), finding({ tag: "grad" }))).toBe(true);
  expect(isSame(finding({}), finding({ step: 50, last_step: 51 }))).toBe(false);
  expect(isSame(finding({ kind: "divergence" }), finding({ kind: "divergence", step: 50 }))).toBe(true);
});
