import { expect, test } from "vitest";
import { byPrefix, toRows } from "./gridRows";

function picture(tags: string[], flipped: string[] = []) {
  const sections = byPrefix(tags, (tag) => tag);
  return toRows(sections, 3, flipped).map(({ headings, parts }) =>
    parts
      .flatMap(({ section, first, span }) =>
        headings ? section.title : section.items.slice(first, first + span),
      )
      .join(" "),
  );
}

test("small sections share a row, and a large one has its own", () => {
  const tags = ["a/1", "a/2", "b/1", "b/2", "b/3", "b/4", "lr"];
  expect(picture(tags)).toEqual(["General a", "lr a/1 a/2", "b", "b/1 b/2 b/3", "b/4"]);
  expect(picture(tags, ["a", "b"])).toEqual(["General a", "lr", "b"]);
});

test("a wide section keeps its row to itself", () => {
  const sections = [
    { title: "Results", items: ["train", "val"], wide: true },
    { title: "General", items: ["epoch"] },
  ];
  expect(toRows(sections, 3, []).map(({ parts }) => parts.length)).toEqual([1, 1, 1, 1]);
});

test("tags with no prefixes need no heading", () => {
  expect(picture(["loss", "lr"], ["General"])).toEqual(["loss lr"]);
});
