/** Buttons on the points that are worth a look. */
import { Tooltip } from "@/ui";
import type { Frame } from "../frame";
import styles from "./line.module.css";
import { heightOf } from "./marks";
import type { Marker } from "./model";
import { nearestIndex } from "./reading";

const MAX_MARKERS = 100;
/** A marker this close to another waits until a zoom parts them. */
const SPACING = 8;

export function Markers({ markers, frame }: { markers: readonly Marker[]; frame: Frame }) {
  const [low, high] = frame.x.domain;
  const placed: { marker: Marker; left: number; top: number }[] = [];
  for (const marker of markers.toSorted((a, b) => Number(b.active ?? 0) - Number(a.active ?? 0))) {
    if (placed.length === MAX_MARKERS) break;
    const { x, trace } = marker;
    if (x < low || x > high) continue;
    const line = marker.kind === "resume" ? { ...trace, raw: undefined } : trace;
    const [left, top] = [frame.x(x), heightOf(line, nearestIndex(trace.x, x), frame)];
    const free = placed.every(
      (other) =>
        other.marker.kind !== marker.kind || Math.hypot(other.left - left, other.top - top) >= SPACING,
    );
    if (free) placed.push({ marker, left, top });
  }
  return placed.map(({ marker: { trace, text, kind = "finding", active, onClick }, left, top }) => (
    <Tooltip key={text} text={text}>
      <button
        type="button"
        aria-label={text}
        aria-current={active}
        className={styles[kind]}
        style={{ left, top, color: trace.color }}
        onClick={onClick}
      />
    </Tooltip>
  ));
}
