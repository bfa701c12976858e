import { useCallback, useMemo } from "react";
import { useApi } from "@/api/useApi";
import { type Frame, Plot, type Point, polyline, ReadoutTable } from "@/charts";
import { formatCount, formatNumber } from "@/lib/format";
import { nearest } from "@/lib/numbers";
import { RunName } from "@/runs/RunName";
import { useRuns } from "@/runs/useRuns";
import type { Board, TagProps } from "@/summaries/board";
import { useStep } from "@/summaries/steps";
import { TagBoard } from "@/summaries/TagBoard";
import { QueryGate } from "@/ui";
import { averagePrecision, COLUMNS, type Curve, toCurve } from "./curves";
import styles from "./pr-curves.module.css";

const MAX_READOUT_ROWS = 10;
const BOARD: Board = { kind: "pr_curve", noun: "PR curves", width: 330, height: 330, Combined: Curves };

export default function PrCurvesView() {
  return <TagBoard board={BOARD} />;
}

function Curves({ tag, series }: TagProps) {
  const { colorOf } = useRuns();
  const query = useApi("/pr-curves/at", { tag, run: series.map(({ run }) => run), step: useStep()[0] });
  const curves = useMemo(() => query.data?.series.map(toCurve) ?? [], [query.data]);
  const draw = useCallback(
    ({ x, y }: Frame) =>
      curves.map(({ run, points }) => (
        <g key={run} fill="none" stroke={colorOf(run)} strokeLinecap="round" strokeLinejoin="round">
          <path
            d={polyline(points.map((point) => [x(point.recall), y(point.precision)]))}
            strokeWidth={1.5}
          />
          {/* A curve can be a single point, as that of an untrained model is. */}
          <path
            d={points.map((point) => `M${x(point.recall)} ${y(point.precision)}h0`).join("")}
            strokeWidth={points.length < 30 ? 4 : 0}
          />
        </g>
      )),
    [curves, colorOf],
  );
  return (
    <QueryGate query={query}>
      {() => (
        <>
          <Plot
            label={tag}
            x={{ domain: [0, 1], title: "recall" }}
            y={{ domain: [0, 1], title: "precision" }}
            draw={draw}
            inspect={(frame, pointer) => inspect(curves, colorOf, frame, pointer)}
          />
          <ul className={styles.legend}>
            {curves.map((curve) => (
              <li key={curve.run}>
                <RunName name={curve.run} />
                {curve.step === undefined ? (
                  <span>cannot be read</span>
                ) : (
                  <>
                    <span>step {formatCount(curve.step)}</span>
                    <span title="Average precision">AP {averagePrecision(curve.points).toFixed(3)}</span>
                  </>
                )}
              </li>
            ))}
          </ul>
        </>
      )}
    </QueryGate>
  );
}

function inspect(curves: Curve[], colorOf: (run: string) => string, { x, y }: Frame, pointer: Point) {
  const distance = ({ recall, precision }: Curve["points"][number]) =>
    Math.hypot(x(recall) - pointer.x, y(precision) - pointer.y);
  const rows = curves
    .flatMap(({ run, points }) => {
      const point = nearest(points, distance);
      return point ? { run, point } : [];
    })
    .sort((a, b) => distance(a.point) - distance(b.point))
    .slice(0, MAX_READOUT_ROWS);
  if (!rows.length) return undefined;
  return {
    marks: rows.map(({ run, point }) => (
      <circle
        key={run}
        cx={x(point.recall)}
        cy={y(point.precision)}
        r={4}
        fill={colorOf(run)}
        stroke="var(--surface)"
      />
    )),
    readout: (
      <ReadoutTable
        corner="Run"
        rows={rows.map(({ run, point }) => ({
          key: run,
          name: <RunName name={run} />,
          cells: Object.fromEntries(COLUMNS.map(([key, title]) => [title, formatNumber(point[key], 3)])),
        }))}
      />
    ),
  };
}
