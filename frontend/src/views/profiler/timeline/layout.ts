/** Stack a trace's processes, lanes and counters from top to bottom. */
import type { Schema } from "@/api/client";

export const RULER = 26;
export const ROW = 18;
const HEADER = 24;
const COUNTER = 38;
const PADDING = 5;
const FOLDED_ROWS = 2;

export interface Track {
  /** Names it in the URL. */
  key: string;
  kind: "process" | "lane" | "counter";
  name: string;
  /** Of the lane or the counter. */
  index: number;
  top: number;
  height: number;
  /** Undefined if it cannot be folded. */
  open?: boolean;
}

export interface Layout {
  tracks: Track[];
  height: number;
  /** The top of each row that is shown. */
  rows: Map<number, number>;
  /** For a row that is folded away: the keys that would show it, and what stands in its place. */
  hidden(row: number): { keys: string[]; top: number } | undefined;
}

/** `toggled` are the keys of what is not as it is at first: open, but for Python calls and hardware counters. */
export function layOutTracks({ lanes, counters }: Schema<"Timeline">, toggled: readonly string[]): Layout {
  const tracks: Track[] = [];
  const rows = new Map<number, number>();
  const folds: { first: number; end: number; keys: string[]; top: number }[] = [];
  let top = RULER;
  const add = (track: Omit<Track, "top">) => {
    tracks.push({ ...track, top });
    top += track.height;
  };
  const isMemory = (process: string) => process === "Memory";
  const processes = new Set([...lanes, ...counters].map(({ process }) => process));
  [...processes].forEach((process, number) => {
    const key = `p${number}`;
    const open =
      (isMemory(process) || lanes.some((lane) => lane.process === process)) !== toggled.includes(key);
    add({ key, kind: "process", name: process, index: number, height: HEADER, open });
    lanes.forEach((lane, index) => {
      if (lane.process !== process) return;
      const laneKey = `l${index}`;
      const laneOpen = lane.rows > FOLDED_ROWS + 1 ? lane.python === toggled.includes(laneKey) : undefined;
      const shown = !open ? 0 : laneOpen === false ? FOLDED_ROWS : lane.rows;
      for (let row = 0; row < shown; row++) rows.set(lane.first_row + row, top + PADDING / 2 + row * ROW);
      const keys = [...(open ? [] : [key]), ...(laneOpen === false ? [laneKey] : [])];
      folds.push({
        first: lane.first_row + shown,
        end: lane.first_row + lane.rows,
        keys,
        top: top + (shown - 1) * ROW,
      });
      if (open)
        add({
          key: laneKey,
          kind: "lane",
          name: lane.name,
          index,
          height: shown * ROW + PADDING,
          open: laneOpen,
        });
    });
    counters.forEach(({ name, process: own }, index) => {
      if (open && own === process) add({ key: `c${index}`, kind: "counter", name, index, height: COUNTER });
    });
  });
  return {
    tracks,
    height: top,
    rows,
    hidden: (row) => folds.find(({ first, end }) => row >= first && row < end),
  };
}

export const topOf = (layout: Layout, row: number) => layout.rows.get(row) ?? layout.hidden(row)?.top ?? 0;

export const toggle = (toggled: readonly string[], keys: readonly string[]) => [
  ...toggled.filter((key) => !keys.includes(key)),
  ...keys.filter((key) => !toggled.includes(key)),
];
