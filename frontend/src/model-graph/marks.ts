/** Turn the marks of an overlay into colours and chips. */
import { formatCount, plural } from "@/lib/format";
import { heatOf, MEASURE_TITLES, shortCost } from "./costs";
import { type Box, type Colouring, isGroup, type Measure } from "./types";

export const MARK_COLOURS = {
  static: "#23824d",
  dynamic: "#c4501b",
  unknown: "#667085",
  cause: "#c2264b",
  boundary: "#9b45e4",
  added: "#23824d",
  removed: "#cc2f45",
  changed: "#a86a00",
  unmarked: "#7d8494",
};
export type Mark = keyof typeof MARK_COLOURS;

const SIGNS = { added: "+", removed: "−", changed: "~" } as const;
/** A group takes the colour of the first of these that any of its nodes bears. */
const PRECEDENCE = {
  shapes: ["dynamic", "unknown", "static"],
  diff: ["added", "removed", "changed"],
} as const;

const isMeasure = (colouring: Colouring): colouring is Measure => colouring in MEASURE_TITLES;

/** The colour of each box of a picture. */
export function coloursOf(boxes: readonly Box[], colouring: Colouring): (box: Box) => string {
  if (colouring === "types") return (box) => box.colour;
  if (!isMeasure(colouring)) {
    return (box) => MARK_COLOURS[PRECEDENCE[colouring].find((mark) => box.marks[mark]) ?? "unmarked"];
  }
  const costOf = (box: Box) => (box.open ? 0 : (box.cost?.[colouring] ?? 0));
  const most = Math.max(...boxes.map(costOf));
  return (box) => (costOf(box) ? heatOf(costOf(box), most) : MARK_COLOURS.unmarked);
}

export const partLabel = (part: number) => `#${part}`;

export interface Chip {
  text: string;
  colour: string;
}

/** Overlays say in words what they say in colour. */
export function chipsOf(box: Box, colouring: Colouring, colour: string): Chip[] {
  const chips: Chip[] = [];
  const add = (mark: Mark, text: string) => chips.push({ text, colour: MARK_COLOURS[mark] });
  if (box.open) return chips;
  if (colouring === "diff") {
    for (const mark of PRECEDENCE.diff) {
      if (box.marks[mark]) add(mark, isGroup(box) ? SIGNS[mark] + formatCount(box.marks[mark]) : mark);
    }
  } else if (colouring === "shapes") {
    if (box.marks.cause) add("cause", "cause");
    if (box.marks.dynamic && box.marks.static) add("dynamic", `${formatCount(box.marks.dynamic)} dynamic`);
    if (box.part !== null) add(box.marks.in_static ? "static" : "dynamic", partLabel(box.part));
  } else if (isMeasure(colouring) && box.cost?.[colouring]) {
    chips.push({ text: shortCost(box.cost, colouring), colour });
  }
  if (box.detached) add("unmarked", `+${plural(box.detached, "edge")}`);
  return chips;
}
