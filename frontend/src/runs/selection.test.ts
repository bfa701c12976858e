import { expect, test } from "vitest";
import { pack } from "./packed";
import { readSelection, writeSelection } from "./selection";

const known = (name: string, started = 0, folders = [name]) => ({ name, started, folders });
const runs = Array.from({ length: 5000 }, (_, index) => known(`sweep/run_${index}`, index));
const later = known("later", 9000);

test.each<[string, (index: number) => boolean, boolean]>([
  ["none", () => false, false],
  ["all", () => true, true],
  ["a few", (index) => index < 3, false],
  ["all but a few", (index) => index > 3, true],
  ["a scattered half", (index) => Math.sin(index * index) > 0, false],
])("a selection of %s is short, and reads back", (_, isOn, laterJoins) => {
  const chosen = runs.filter((_, index) => isOn(index));
  const written = writeSelection(runs, new Set(chosen.map(({ name }) => name)), true);
  expect(JSON.stringify(written).length).toBeLessThan(3100);
  expect(runs.filter(readSelection(written))).toEqual(chosen);
  expect(readSelection(written)(later)).toBe(laterJoins);
});

test("a garbled packed selection shows every run", () => {
  expect(runs.every(readSelection({ run: [], hide: [], runs: "12.%" }))).toBe(true);
});

test("runs that were logged earlier and copied in later stay out of a packed selection", () => {
  const long = Array.from({ length: 1060 }, (_, index) => known(`${"a_long_name_".repeat(4)}${index}`));
  const chosen = long.slice(0, 30);
  const written = writeSelection(long.slice(0, 60), new Set(chosen.map(({ name }) => name)), true);
  expect(written.runs).toBeTruthy();
  expect(long.filter(readSelection(written))).toEqual(chosen);
});

test("links that name a training's runs choose the training", () => {
  const halves = ["k/train", "k/validation"];
  const isChosen = (selection: object) =>
    readSelection({ run: [], hide: [], runs: null, ...selection })(known("k", 0, halves));
  const packed = (on: string) => `1.${pack([...halves, "other"], (name) => name === on)}`;
  expect(
    [{ run: ["k/validation"] }, { hide: ["k/train"] }, { runs: packed("k/train") }].map(isChosen),
  ).toEqual([true, true, true]);
  expect(
    [{ run: ["other"] }, { hide: halves }, { hide: ["k"] }, { runs: packed("other") }].some(isChosen),
  ).toBe(false);
});
