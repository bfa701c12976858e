/** Give each run its own colour, legible on both themes. */
import { storage } from "@/state/storage";
import { hash } from "./packed";

export const PALETTE = [
  "#4c78e8",
  "#ef7d22",
  "#1ba673",
  "#e0455e",
  "#9b62e0",
  "#19aecb",
  "#c9a400",
  "#e36bbf",
  "#8a6a4f",
  "#7fb52e",
  "#7b8794",
  "#14708f",
];

export const channels = (color: string) =>
  [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

/** Irrational strides through hue, saturation and lightness keep neighbours far apart. */
function generate(index: number): string {
  const hue = ((index * 0.618034) % 1) * 12;
  const lightness = 0.38 + 0.24 * ((index * Math.SQRT2) % 1);
  const chroma = (0.45 + 0.35 * ((index * Math.sqrt(3)) % 1)) * Math.min(lightness, 1 - lightness);
  const hex = [0, 8, 4].map((shift) => {
    const sector = (shift + hue) % 12;
    const level = lightness - chroma * Math.max(-1, Math.min(sector - 3, 9 - sector, 1));
    return Math.round(level * 255)
      .toString(16)
      .padStart(2, "0");
  });
  return `#${hex.join("")}`;
}

const sequence = [...PALETTE];
const used = new Set(sequence);
let generated = 0;

/** An endless series of colours with no repeats. */
export function nthColor(index: number): string {
  while (sequence.length <= index) {
    const color = generate(generated++);
    if (!used.has(color)) sequence.push(color);
    used.add(color);
  }
  return sequence[index];
}

const KEY = "mindview.colors";
const MAX_REMEMBERED = 20_000;

/**
 * Each name's place in the series. Those that had one `before` keep it, so no other run's coming or going moves it.
 * In the palette a place follows from the name, so that other browsers mostly agree. Past it, neighbours differ most.
 */
export function assignColors(
  oldestFirst: readonly string[],
  before: ReadonlyMap<string, number>,
): Map<string, number> {
  const places = new Map<string, number>();
  const taken = new Set<number>();
  const take = (name: string, place?: number) => {
    if (place === undefined || taken.has(place)) return;
    places.set(name, place);
    taken.add(place);
  };
  for (const name of oldestFirst) take(name, before.get(name));
  let spare = PALETTE.length;
  for (const name of oldestFirst.filter((each) => !places.has(each))) {
    const wanted = hash(name, 0);
    // The palette's first half has the colours that are easiest to tell apart.
    const free = [PALETTE.length / 2, PALETTE.length]
      .flatMap((size) => Array.from({ length: size }, (_, offset) => (wanted + offset) % size))
      .find((place) => !taken.has(place));
    while (taken.has(spare)) spare++;
    take(name, free ?? spare);
  }
  return places;
}

/** As `assignColors`, with what this browser gave out before. */
export function ownColors(oldestFirst: readonly string[]): Map<string, string> {
  const before = new Map<string, number>(JSON.parse(storage()?.getItem(KEY) ?? "[]"));
  const places = assignColors(oldestFirst, before);
  const remembered = [...new Map([...before, ...places])].slice(-MAX_REMEMBERED);
  try {
    storage()?.setItem(KEY, JSON.stringify(remembered));
  } catch {
    // The storage is full, and colours then follow from the names alone.
  }
  return new Map(Array.from(places, ([name, place]) => [name, nthColor(place)]));
}
