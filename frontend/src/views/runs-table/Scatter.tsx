/** The chosen metric against one other column. */

import { useCallback, useMemo } from "react";
import { Axes, type Axis, layOut } from "@/charts";
import { useSize } from "@/lib/hooks";
import { useRuns } from "@/runs/useRuns";
import { text, useUrlState } from "@/state/url";
import { Card, Empty, Select } from "@/ui";
import { RUN_COLUMNS, sourceOf, titleOf } from "./columns";
import { DIMMED, type DrawMark, Marks, opacityOf } from "./Marks";
import styles from "./plots.module.css";
import {
  axisTitle,
  type Dimension,
  type PlotProps,
  shortened,
  useDimensions,
  usePointing,
  useSelectedRows,
} from "./plotting";
import type { Comparison } from "./useComparison";

const MARGIN = { top: 10, right: 20, bottom: 4, left: 4 };
/** Runs at one step of a grid are spread over this share of it, so that they do not cover each other. */
const JITTER = 0.3;
const LABEL_WIDTH = 56;
const GOLDEN_RATIO = 0.618034;
const LEARNING_RATE = /^hparam:.*(lr|learning.?rate)$/i;

export function Scatter({ comparison, metric }: PlotProps) {
  const [given, setX] = useUrlState("x", text());
  const { columns, varying } = comparison;
  const choices = columns.filter((column) => column !== metric && !(column in RUN_COLUMNS));
  const x = [given, ...varying.filter((column) => LEARNING_RATE.test(column)), ...varying, ...choices].find(
    (column) => choices.includes(column),
  );
  const { dimensions, rows } = useDimensions(comparison, x ? [x, metric] : []);
  const options = choices.map((value) => ({
    value,
    label: ["hparam", "at"].includes(sourceOf(value)) ? titleOf(value) : value.replace(":", " "),
  }));
  return (
    <Card
      title="Scatter"
      badges={
        x && (
          <span className={styles.picker}>
            <Select label="X axis" value={x} options={options} onChange={setX} />
          </span>
        )
      }
      className={styles.scatter}
      flush
    >
      {dimensions.length === 2 ? (
        <Points comparison={comparison} dimensions={dimensions} rows={rows} />
      ) : (
        !x && <Empty title="Nothing to plot">Choose a second column.</Empty>
      )}
    </Card>
  );
}

function axisOf(dimension: Dimension, length: number): Axis {
  const ticks = (count: number) =>
    dimension.axis.ticks(count).map((tick) => ({ ...tick, label: shortened(tick.label, LABEL_WIDTH) }));
  return { domain: [0, 1], title: shortened(axisTitle(dimension), length - 2 * LABEL_WIDTH), ticks };
}

interface PointsProps {
  comparison: Comparison;
  dimensions: readonly Dimension[];
  rows: readonly number[];
}

function Points({ comparison: { table }, dimensions, rows }: PointsProps) {
  const [measure, { width, height }] = useSize();
  const { colorOf } = useRuns();
  const lit = useSelectedRows(table, rows);
  const [x, y] = dimensions;
  const frame = useMemo(
    () => layOut(axisOf(x, width), axisOf(y, height), width, height, MARGIN),
    [x, y, width, height],
  );
  const radius = rows.length > 500 ? 2 : 3.5;
  const centre = useCallback(
    (row: number) => {
      const jitter =
        x.axis.kind === "steps" && x.places[row]
          ? (((row * GOLDEN_RATIO) % 1) - 0.5) * JITTER * x.axis.stride
          : 0;
      return { cx: frame.x(x.places[row] + jitter), cy: frame.y(y.places[row]) };
    },
    [x, y, frame],
  );
  const dot = useCallback(
    (context: CanvasRenderingContext2D, row: number, color: string, opacity: number) => {
      const { cx, cy } = centre(row);
      [context.fillStyle, context.globalAlpha] = [color, opacity];
      context.beginPath();
      context.arc(cx, cy, radius, 0, 2 * Math.PI);
      context.fill();
    },
    [centre, radius],
  );
  const drawDimmed = useCallback<DrawMark>(
    (context, row) => dot(context, row, DIMMED, opacityOf(rows.length) / 3),
    [dot, rows.length],
  );
  const drawLit = useCallback<DrawMark>(
    (context, row) => dot(context, row, colorOf(table.runs[row]), opacityOf(lit.length / 20)),
    [dot, colorOf, table, lit.length],
  );
  const pointing = usePointing(table, lit, dimensions, (row, pointer) => {
    const { cx, cy } = centre(row);
    return Math.hypot(cx - pointer.x, cy - pointer.y);
  });

  return (
    <div ref={measure} className={styles.stage}>
      {height > 0 && (
        <figure
          aria-label={`${titleOf(y.column)} against ${titleOf(x.column)}`}
          style={{ width, height }}
          {...pointing.handlers}
        >
          <svg width={width} height={height} className={styles.layer} aria-hidden>
            <Axes frame={frame} />
          </svg>
          <Marks width={width} height={height} rows={rows} draw={drawDimmed} />
          <Marks width={width} height={height} rows={lit} draw={drawLit} />
          <svg width={width} height={height} className={styles.layer} aria-hidden>
            {pointing.row !== undefined && (
              <circle className={styles.pointed} r={radius + 2.5} {...centre(pointing.row)} />
            )}
          </svg>
          {pointing.readout}
        </figure>
      )}
    </div>
  );
}
