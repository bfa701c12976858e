/** An upright axis on which a range is marked, by pointer or keyboard. Its origin is its top. */
import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { clamp } from "@/lib/numbers";
import { type Axis, onAxis } from "./axis";
import { type Brush, describeBrush } from "./brushes";
import type { Cell } from "./cells";
import { titleOf } from "./columns";
import styles from "./plots.module.css";
import { axisTitle, type Dimension, shortened } from "./plotting";

type Span = readonly [number, number];
type Ends = readonly [Cell, Cell] | undefined;

const HALF_WIDTH = 9;
/** The pointer is caught this far beyond the axis, and this near a brush's edge. */
const SLACK = 6;
const CLICK_DISTANCE = 3;
const TICK_SPACING = 40;

interface BrushedAxisProps {
  dimension: Dimension;
  length: number;
  /** The width that its title may take. */
  room: number;
  brush?: Brush;
  onDrag(ends: Ends): void;
  onChange(ends: Ends): void;
}

function spanOf(axis: Axis, [, from, to]: Brush): Span {
  const margin = axis.kind === "steps" || to === null ? Math.min(0.04, axis.stride * 0.4) : 0;
  return [onAxis(axis.place(from) - margin), onAxis(axis.place(to) + margin)];
}

function shifted([from, to]: Span, by: number): Span {
  const possible = clamp(by, -from, 1 - to);
  return [from + possible, to + possible];
}

/** What a drag from `start` does: pull an edge of the span, move it, or mark a new one. */
function gesture(span: Span | undefined, start: number, slack: number): (at: number) => Span {
  const edge = span?.findIndex((end) => Math.abs(end - start) <= slack) ?? -1;
  if (span && edge < 0 && start > span[0] && start < span[1]) return (at) => shifted(span, at - start);
  const anchor = span && edge >= 0 ? span[1 - edge] : start;
  return (at) => [Math.min(anchor, at), Math.max(anchor, at)];
}

export function BrushedAxis({ dimension, length, room, brush, onDrag, onChange }: BrushedAxisProps) {
  const { axis, column } = dimension;
  const [drag, setDrag] = useState<{ start: number; spanAt(at: number): Span; span?: Span }>();
  const span = drag?.span ?? (brush && spanOf(axis, brush));
  const y = (at: number) => (1 - at) * length;
  const placeOf = ({ clientY, currentTarget }: PointerEvent) =>
    onAxis(1 - (clientY - currentTarget.getBoundingClientRect().top - SLACK) / length);

  const press = (event: PointerEvent) => {
    if (event.button) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const start = placeOf(event);
    setDrag({ start, spanAt: gesture(span, start, SLACK / length) });
  };
  const move = (event: PointerEvent) => {
    const at = placeOf(event);
    if (!drag || (!drag.span && Math.abs(at - drag.start) * length < CLICK_DISTANCE)) return;
    event.stopPropagation();
    setDrag({ ...drag, span: drag.spanAt(at) });
    onDrag(axis.between(drag.spanAt(at)));
  };
  /** A click clears the brush, or without one picks the step that it hit. */
  const release = () => {
    if (!drag) return;
    const around: Span = [drag.start - axis.stride / 2, drag.start + axis.stride / 2];
    const marked = drag.span ?? (axis.kind === "steps" && !brush ? around : undefined);
    setDrag(undefined);
    onChange(marked && axis.between(marked));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (["Escape", "Delete", "Backspace"].includes(event.key)) return onChange(undefined);
    const by = axis.stride * ({ ArrowUp: 1, ArrowDown: -1 }[event.key] ?? 0);
    if (!by) return;
    event.preventDefault();
    const size = axis.kind === "steps" ? axis.stride : 0.25;
    let next: Span = by > 0 ? [axis.start, axis.start + size] : [1 - size, 1];
    if (span) next = event.shiftKey ? [onAxis(span[0] + by), span[1]] : shifted(span, by);
    const ends = next[0] < next[1] && axis.between(next);
    if (ends) onChange(ends);
  };

  return (
    <g className={styles.axis}>
      <text y={-12} textAnchor="middle" className={styles.title}>
        <title>{axisTitle(dimension)}</title>
        {shortened(axisTitle(dimension), room - 6)}
      </text>
      <line y2={y(axis.start)} />
      {axis.ticks(length / TICK_SPACING).map(({ value: at, label }) => (
        <g key={at} transform={`translate(0 ${y(at)})`}>
          <line x1={-4} />
          <text x={-HALF_WIDTH - 1} dy="0.34em" textAnchor="end">
            {shortened(label, room / 2 + 4)}
          </text>
        </g>
      ))}
      {span && (
        <rect
          className={styles.brush}
          x={-HALF_WIDTH + 2}
          width={2 * HALF_WIDTH - 4}
          y={y(span[1])}
          height={Math.max(2, y(span[0]) - y(span[1]))}
          rx={3}
        />
      )}
      <rect
        role="slider"
        tabIndex={0}
        aria-label={`Range of ${titleOf(column)}`}
        aria-orientation="vertical"
        aria-valuenow={Math.round(100 * (span?.[1] ?? 1))}
        aria-valuetext={brush ? describeBrush(brush) : "any"}
        className={styles.grip}
        x={-HALF_WIDTH - 3}
        y={-SLACK}
        width={2 * HALF_WIDTH + 6}
        height={length + 2 * SLACK}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={release}
        onClick={(event) => event.stopPropagation()}
        onKeyDown={onKeyDown}
      />
    </g>
  );
}
