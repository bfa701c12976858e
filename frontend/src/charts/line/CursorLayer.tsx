/** Show the shared cursor over a chart, with no need to paint its lines again. */
import { memo, useEffect } from "react";
import { useStore } from "@/lib/store";
import type { Frame } from "../frame";
import { cursor, pointedOwner } from "./cursor";
import styles from "./line.module.css";
import type { Figure, Trace } from "./model";
import { outline, pathData } from "./outline";
import { Readings } from "./Readings";
import { closest, readAt } from "./reading";

/** With more traces than this, only the nearest gets a dot. */
const MAX_DOTS = 30;

/** Traced once, not at each move of the pointer. */
const Bold = memo(function Bold({ trace, frame }: { trace: Trace; frame: Frame }) {
  const d = pathData((pen) => outline(pen, trace, frame));
  return (
    <g className={styles.bold}>
      <path d={d} />
      <path d={d} stroke={trace.color} strokeDasharray={trace.dash?.join(" ")} />
    </g>
  );
});

export function CursorLayer({ id, figure, frame }: { id: string; figure: Figure; frame: Frame }) {
  const shared = useStore(cursor);
  const pointed = useStore(pointedOwner);
  useEffect(() => () => void (cursor.get()?.chart === id && cursor.set(undefined)), [id]);

  const { traces } = figure;
  const now = shared?.xLabel === figure.xLabel ? shared : undefined;
  const own = now?.chart === id;
  const left = now ? frame.x(now.x) : Number.NaN;
  const inSight = left >= frame.left && left <= frame.right;
  const few = traces.length <= MAX_DOTS;
  const readings = now && inSight && (own || few) ? readAt(traces, frame, now.x, now.top) : [];
  const nearest = own ? closest(readings, [left, now.top]) : undefined;
  const bold =
    traces.length > 1 ? traces.filter((trace) => trace === nearest?.trace || trace.owner === pointed) : [];
  const [width, height] = [frame.right - frame.left, frame.bottom - frame.top];
  return (
    <>
      <svg
        aria-hidden="true"
        className={styles.layer}
        style={{ left: frame.left, top: frame.top, width, height }}
        viewBox={`${frame.left} ${frame.top} ${width} ${height}`}
      >
        {inSight && (
          <path className={styles.cursor} d={`M${Math.floor(left) + 0.5} ${frame.top}v${height}`} />
        )}
        {bold.map((trace) => (
          <Bold key={trace.label} trace={trace} frame={frame} />
        ))}
        {readings
          .filter((reading) => (few || reading === nearest) && Number.isFinite(reading.at[0]))
          .map(({ trace, at: [x, y] }) => (
            <circle
              key={trace.label}
              className={styles.dot}
              cx={x}
              cy={y}
              r={trace === nearest?.trace ? 4.5 : 3.5}
              fill={trace.color}
            />
          ))}
      </svg>
      {nearest && <Readings {...{ readings, nearest, frame, left }} />}
    </>
  );
}
