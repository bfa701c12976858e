/** Arrange cards in sections, and sections in the rows of a grid. */
import type { ReactNode } from "react";

const UNGROUPED = "General";

export interface Section<T> {
  title: string;
  items: readonly T[];
  /** Folded until the user opens it. */
  closed?: boolean;
  /** Its cards share the whole width. One alone makes room for a neighbour. */
  wide?: boolean;
  /** A control beside the heading. */
  action?: ReactNode;
}

/** A section's place in a row: its heading, or `span` of its cards from `first` on. */
interface Part<T> {
  key: string;
  section: Section<T>;
  closed: boolean;
  column: number;
  span: number;
  first: number;
}

export interface Row<T> {
  headings: boolean;
  parts: Part<T>[];
}

/** Tags with no prefix share the first section. */
export function byPrefix<T>(items: readonly T[], tagOf: (item: T) => string): Section<T>[] {
  const groups = new Map<string, T[]>([[UNGROUPED, []]]);
  for (const item of items) {
    const title = /^\/*([^/]+)\//.exec(tagOf(item))?.[1] ?? UNGROUPED;
    if (!groups.get(title)?.push(item)) groups.set(title, [item]);
  }
  return Array.from(groups, ([title, members]) => ({ title, items: members }));
}

/** Small sections stand side by side. `flipped` has the titles of those that the user has folded or opened. */
export function toRows<T>(
  sections: readonly Section<T>[],
  columns: number,
  flipped: readonly string[],
): Row<T>[] {
  const filled = sections.filter(({ items }) => items.length);
  const bare = filled.length === 1 && filled[0].title === UNGROUPED;
  const seen = new Map<string, number>();
  const shelves: Part<T>[][] = [];
  let used = columns;
  for (const section of filled) {
    const { title, items } = section;
    const span = Math.min(columns, items.length);
    if (used + span > columns) {
      shelves.push([]);
      used = 0;
    }
    seen.set(title, (seen.get(title) ?? 0) + 1);
    const closed = !bare && Boolean(section.closed) !== flipped.includes(title);
    shelves
      .at(-1)
      ?.push({ key: `${seen.get(title)}/${title}`, section, closed, column: used, span, first: 0 });
    used += section.wide && span > 1 ? columns : span;
  }
  return shelves.flatMap((parts) => {
    const open = parts.filter(({ closed }) => !closed);
    const length = Math.ceil(Math.max(0, ...open.map(({ section }) => section.items.length)) / columns);
    const cards = Array.from({ length }, (_, row) => ({
      headings: false,
      parts: open.map((part) => ({ ...part, first: row * columns })),
    }));
    return bare ? cards : [{ headings: true, parts }, ...cards];
  });
}
