/** An embedding's points in words: one in full, a list of them, and the key to their colours. */

import { useState } from "react";
import { Facts } from "@/charts";
import { type ApiNumber, formatCount, formatNumber } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { Button, Swatch } from "@/ui";
import { cellOf, type Sheet } from "./cloud";
import styles from "./embeddings.module.css";
import { type Coloring, type Column, ramp } from "./labels";

const ROWS_PER_PAGE = 100;
const THUMBNAIL_PIXELS = 56;

/** So that an empty or blank token can still be seen. */
const visibly = (label: string) => (label.trim() ? label : JSON.stringify(label));

export function PointFacts({ index, columns, sheet }: { index: number; columns: Column[]; sheet?: Sheet }) {
  const paint = (canvas: HTMLCanvasElement | null) => {
    if (!canvas || !sheet) return;
    Object.assign(canvas, { width: sheet.width, height: sheet.height });
    canvas.getContext("2d")?.drawImage(sheet.image, ...cellOf(sheet, index), 0, 0, sheet.width, sheet.height);
  };
  return (
    <div className={styles.point}>
      {sheet && <canvas ref={paint} style={{ width: THUMBNAIL_PIXELS }} />}
      <Facts
        look="text"
        facts={[
          ["point", index],
          ...columns.map(({ name, values }) => [name, visibly(values[index])] as const),
        ]}
      />
    </div>
  );
}

interface PointListProps {
  label: string;
  points: readonly number[];
  distances?: readonly ApiNumber[];
  labels: readonly string[];
  coloring: Coloring;
  onSelect(index: number): void;
}

export function PointList({ label, points, distances, labels, coloring, onSelect }: PointListProps) {
  const [shown, setShown] = useState(ROWS_PER_PAGE);
  return (
    <>
      <ul aria-label={label} className={styles.list}>
        {points.slice(0, shown).map((index, place) => (
          <li key={index}>
            <button type="button" title={labels[index]} onClick={() => onSelect(index)}>
              <Swatch color={coloring.palette[coloring.indices[index]]} />
              <span>{visibly(labels[index])}</span>
              <small>#{index}</small>
              {distances && <b>{formatNumber(distances[place], 3)}</b>}
            </button>
          </li>
        ))}
      </ul>
      {points.length > shown && (
        <Button small onClick={() => setShown(shown + ROWS_PER_PAGE)}>
          Show more
        </Button>
      )}
    </>
  );
}

interface LegendProps {
  coloring: Coloring;
  only: readonly string[];
  onChange(only: readonly string[]): void;
}

export function Legend({ coloring: { classes, range, indices }, only, onChange }: LegendProps) {
  if (range) {
    return (
      <div className={styles.ramp}>
        {formatNumber(range[0])}
        <span style={{ background: `linear-gradient(to right, ${ramp()})` }} />
        {formatNumber(range[1])}
      </div>
    );
  }
  if (!classes) return null;
  const others = classes.reduce((rest, { count }) => rest - count, indices.length);
  return (
    <>
      <ul aria-label="Colours" className={styles.list}>
        {classes.map(({ label, color, count }) => (
          <li key={label}>
            <button
              type="button"
              aria-pressed={only.includes(label)}
              onClick={() => onChange(toggled(only, label))}
            >
              <Swatch color={color} />
              <span>{visibly(label)}</span>
              <small>{formatCount(count)}</small>
            </button>
          </li>
        ))}
      </ul>
      {others > 0 && <p className={styles.muted}>{formatCount(others)} with rarer labels are grey.</p>}
    </>
  );
}
