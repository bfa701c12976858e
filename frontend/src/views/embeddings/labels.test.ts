import { expect, test } from "vitest";
import { classColumn, coloringOf, search } from "./labels";

const column = (values: unknown[], name = "label") => ({ name, values: values.map(String) });
const upTo = (length: number) => Array.from({ length }, (_, index) => index);

test("a few numbers are classes, in natural order", () => {
  const { classes, indices } = coloringOf(column([10, 2, 10]), 3);
  expect(classes?.map(({ label, count }) => [label, count])).toEqual([
    ["2", 1],
    ["10", 2],
  ]);
  expect([...indices]).toEqual([1, 0, 1]);
});

test("many numbers are a ramp, which missing ones stay out of", () => {
  const { range, indices, palette } = coloringOf(column([...upTo(100), "nan", ""]), 102);
  expect(range).toEqual([0, 99]);
  const last = palette.length - 1;
  expect([0, 99, 100, 101].map((index) => indices[index])).toEqual([0, last - 1, last, last]);
});

test("a vocabulary is not coloured by default", () => {
  const words = column(upTo(4).map((index) => `w${index}`));
  expect(classColumn([words])).toBeUndefined();
  expect(classColumn([words, column([0, 1, 0, 1], "class")])?.name).toBe("class");
});

test("an exact match comes first, and a broken pattern is plain text", () => {
  expect(search(["category", "cat", "dog"], "cat")).toEqual([1, 0]);
  expect(search(["a", "[CLS"], "[cls")).toEqual([1]);
});

test("up to fifty whole numbers are classes", () => {
  const values = Array.from({ length: 42 }, (_, index) => String(index % 21));
  expect(coloringOf({ name: "class", values }, 42).classes).toHaveLength(21);
});
