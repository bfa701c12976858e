/** A scrolling grid of cards in sections by tag prefix. Only the cards in sight are rendered. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { formatCount } from "@/lib/format";
import { useSize } from "@/lib/hooks";
import { toggled } from "@/lib/lists";
import { list, useUrlState } from "@/state/url";
import styles from "./grid.module.css";
import { byPrefix, type Section, toRows } from "./gridRows";

const GAP = 12;
const HEADING_HEIGHT = 34;

interface CardGridProps<T> {
  items: readonly T[];
  tagOf(item: T): string;
  /** The tag, by default. */
  keyOf?(item: T): string;
  renderCard(item: T): ReactNode;
  /** Shown first, such as pinned cards. */
  leading?: readonly Section<T>[];
  cardHeight?: number;
  minCardWidth?: number;
}

export function CardGrid<T>(props: CardGridProps<T>) {
  const { items, tagOf, keyOf = tagOf, renderCard, leading, cardHeight = 300, minCardWidth = 360 } = props;
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [measure, { width }] = useSize();
  const [flipped, setFlipped] = useUrlState("closed", list());
  const most = Math.max(1, Math.floor((width + GAP) / (minCardWidth + GAP)));
  // A few cards take the spare room, though one alone does not stretch across a wide screen.
  const columns = Math.min(
    most,
    Math.max(2, items.length + (leading ?? []).flatMap((section) => section.items).length),
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: tagOf is pure, and usually written inline.
  const sections = useMemo(() => byPrefix(items, tagOf), [items]);
  const rows = useMemo(
    () => toRows([...(leading ?? []), ...sections], columns, flipped),
    [leading, sections, columns, flipped],
  );
  const virtual = useVirtualizer({
    count: width ? rows.length : 0,
    getScrollElement: () => scroller,
    estimateSize: (index) => (rows[index].headings ? HEADING_HEIGHT : cardHeight + GAP),
    // A new function makes the virtualiser measure again.
    getItemKey: useCallback(
      (index: number) => `${cardHeight}:${index}:${rows[index].headings}`,
      [rows, cardHeight],
    ),
    paddingStart: rows[0]?.headings ? GAP / 2 : GAP,
    overscan: 1,
  });

  const toggle = (title: string) => setFlipped(toggled(flipped, title));
  // Cards are siblings, not children of rows, so one that moves to another row keeps its state.
  const cells = virtual.getVirtualItems().flatMap(({ index, start: top }) => {
    const [lead, beside] = rows[index].parts;
    const stride = Math.floor(
      (width + GAP) / ((lead.section.wide || lead.span > 1) && !beside && !lead.column ? lead.span : columns),
    );
    return rows[index].parts.flatMap(({ key, section, closed, column, span, first }) =>
      rows[index].headings ? (
        <div
          key={key}
          className={styles.heading}
          style={{ top, left: column * stride, width: span * stride - GAP, height: HEADING_HEIGHT }}
        >
          <h2>
            <button type="button" aria-expanded={!closed} onClick={() => toggle(section.title)}>
              <ChevronRight size={14} />
              <span>{section.title}</span>
              <small>{formatCount(section.items.length)}</small>
            </button>
          </h2>
          {section.action}
        </div>
      ) : (
        section.items.slice(first, first + span).map((item, offset) => (
          <div
            key={`${key}:${keyOf(item)}`}
            className={styles.cell}
            style={{ top, left: (column + offset) * stride, width: stride - GAP, height: cardHeight }}
          >
            {renderCard(item)}
          </div>
        ))
      ),
    );
  });

  return (
    <div ref={setScroller} className={styles.scroller}>
      <div ref={measure} className={styles.canvas} style={{ height: virtual.getTotalSize() }}>
        {cells}
      </div>
    </div>
  );
}
