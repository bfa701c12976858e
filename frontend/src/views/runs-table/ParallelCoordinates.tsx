/** One line for each run, across its settings to its result. Dragging along an axis narrows the runs. */
import { scaleLinear } from "d3-scale";
import { useCallback, useId, useMemo, useState } from "react";
import { polyline } from "@/charts";
import { useSize } from "@/lib/hooks";
import { useTheme } from "@/state/theme";
import { Card } from "@/ui";
import { BrushedAxis } from "./BrushedAxis";
import { type Brush, withBrush, withinBrushes } from "./brushes";
import { plotted } from "./cells";
import { isHparam, sourceOf } from "./columns";
import { DIMMED, type DrawMark, Marks, opacityOf } from "./Marks";
import { useBrushes } from "./narrowing";
import styles from "./plots.module.css";
import {
  type Dimension,
  type PlotProps,
  rampColor,
  useDimensions,
  usePointing,
  useSelectedRows,
} from "./plotting";

const MARGIN = { top: 26, right: 60, bottom: 14, left: 64 };
const MIN_SPACING = 84;
const MAX_THICK_LINES = 300;
const RAMP_STOPS = [0, 0.25, 0.5, 0.75, 1];

/** The hyperparameters that differ, or without any the metrics, and last the chosen metric. */
function axesOf(varying: readonly string[], brushes: readonly Brush[], metric: string): string[] {
  const hparams = varying.filter(isHparam);
  const leading = hparams.length ? hparams : varying.filter((column) => sourceOf(column) === "last");
  return [
    ...[...leading, ...brushes.map(([column]) => column)].filter((column) => column !== metric),
    metric,
  ];
}

/** From a place on the last axis to one on the colour ramp, by quartiles, so that one failed run does not make all others alike. */
function rampOf(last: Dimension | undefined, rows: readonly number[]) {
  const places = Float32Array.from(
    rows.flatMap((row) => (last && plotted(last.cells[row]) !== null ? last.places[row] : [])),
  ).sort();
  return scaleLinear(
    RAMP_STOPS.map((share) => places[Math.round(share * (places.length - 1))] ?? share),
    RAMP_STOPS,
  );
}

export function ParallelCoordinates({ comparison, metric }: PlotProps) {
  const { table, varying } = comparison;
  const [measure, { width: room, height }] = useSize();
  const [brushes, setBrushes] = useBrushes();
  /** The brushes while one is being dragged. The rest of the page follows on release. */
  const [dragged, setDragged] = useState<readonly Brush[]>();
  const theme = useTheme();
  const rampId = useId();
  const { dimensions, rows } = useDimensions(comparison, axesOf(varying, brushes, metric));
  const selected = useSelectedRows(table, rows);
  const lit = useMemo(
    () => (dragged ? rows.filter(withinBrushes(table, dragged)) : selected),
    [table, rows, dragged, selected],
  );

  const ramp = useMemo(() => rampOf(dimensions.at(-1), rows), [dimensions, rows]);

  const gaps = Math.max(1, dimensions.length - 1);
  const spacing = Math.max(MIN_SPACING, (room - MARGIN.left - MARGIN.right) / gaps);
  const width = Math.floor(MARGIN.left + gaps * spacing + MARGIN.right);
  const bottom = height - MARGIN.bottom;
  const length = bottom - MARGIN.top;
  const corners = useCallback(
    (row: number) =>
      dimensions.map(
        ({ places }, index) => [MARGIN.left + index * spacing, bottom - places[row] * length] as const,
      ),
    [dimensions, spacing, bottom, length],
  );
  const stroke = useCallback(
    (context: CanvasRenderingContext2D, row: number, color: string, opacity: number) => {
      // Lines of one device pixel take a much faster path through the rasteriser.
      context.lineWidth = rows.length > MAX_THICK_LINES ? 1 / devicePixelRatio : 1.4;
      [context.strokeStyle, context.globalAlpha] = [color, opacity];
      context.beginPath();
      for (const [x, y] of corners(row)) context.lineTo(x, y);
      context.stroke();
    },
    [corners, rows.length],
  );
  const drawDimmed = useCallback<DrawMark>(
    (context, row) => stroke(context, row, DIMMED, opacityOf(rows.length) / 5),
    [stroke, rows.length],
  );
  const drawLit = useCallback<DrawMark>(
    (context, row) => {
      const { cells, places } = dimensions[dimensions.length - 1];
      const color = plotted(cells[row]) === null ? DIMMED : rampColor(ramp(places[row]), theme);
      stroke(context, row, color, opacityOf(lit.length));
    },
    [stroke, dimensions, ramp, theme, lit.length],
  );
  const pointing = usePointing(table, lit, dimensions, (row, { x, y }) => {
    const along = (x - MARGIN.left) / spacing;
    const [from, to] = [dimensions[Math.floor(along)], dimensions[Math.floor(along) + 1]];
    if (!from || !to) return Infinity;
    const at = from.places[row] + (to.places[row] - from.places[row]) * (along % 1);
    return Math.abs(bottom - at * length - y);
  });

  return (
    <Card
      title="Parallel coordinates"
      badges={<small className={styles.hint}>Drag along an axis to narrow the runs</small>}
      className={styles.parallel}
      flush
    >
      <div ref={measure} className={styles.stage}>
        {height > 0 && (
          <figure aria-label="Parallel coordinates" style={{ width, height }} {...pointing.handlers}>
            <Marks width={width} height={height} rows={rows} draw={drawDimmed} />
            <Marks width={width} height={height} rows={lit} draw={drawLit} />
            {/* biome-ignore lint/a11y/noSvgWithoutTitle: The figure names it, and a title would show as a tooltip. */}
            <svg width={width} height={height} className={styles.layer}>
              <linearGradient id={rampId} gradientUnits="userSpaceOnUse" x2={0} y1={length} y2={0}>
                {RAMP_STOPS.map((at, index) => (
                  <stop key={at} offset={ramp.domain()[index]} stopColor={rampColor(at, theme)} />
                ))}
              </linearGradient>
              {pointing.row !== undefined && (
                <path className={styles.pointed} d={polyline(corners(pointing.row))} />
              )}
              {dimensions.map((dimension, index) => (
                <g
                  key={dimension.column}
                  transform={`translate(${MARGIN.left + index * spacing} ${MARGIN.top})`}
                >
                  {dimension.column === metric && (
                    <rect
                      x={1}
                      width={6}
                      height={length * (1 - dimension.axis.start)}
                      fill={`url(#${rampId})`}
                    />
                  )}
                  <BrushedAxis
                    dimension={dimension}
                    length={length}
                    room={index === 0 || index === gaps ? Math.min(spacing, 2 * MARGIN.right) : spacing}
                    brush={(dragged ?? brushes).find(([column]) => column === dimension.column)}
                    onDrag={(ends) => setDragged(withBrush(brushes, dimension.column, ends))}
                    onChange={(ends) => {
                      setDragged(undefined);
                      setBrushes(withBrush(brushes, dimension.column, ends));
                    }}
                  />
                </g>
              ))}
            </svg>
            {pointing.readout}
          </figure>
        )}
      </div>
    </Card>
  );
}
