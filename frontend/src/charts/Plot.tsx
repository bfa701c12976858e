/** A small SVG plot that fills its parent: axes, a grid, and the pointer's place. */
import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo, useState } from "react";
import { useSame, useSize } from "@/lib/hooks";
import { ARROWS } from "@/lib/keys";
import { clamp } from "@/lib/numbers";
import { Axes } from "./Axes";
import styles from "./charts.module.css";
import { type Axis, type Frame, layOut } from "./frame";
import { Readout } from "./Readout";

/** In pixels. */
export interface Point {
  x: number;
  y: number;
}

interface PlotProps {
  label: string;
  x: Axis;
  y: Axis;
  /** The share of the height that stays free above the y axis. */
  headroom?: number;
  /** Keep its identity, and the drawing is not redone as the pointer moves. */
  draw(frame: Frame): ReactNode;
  /** Marks to draw over the plot, and what the read-out says. */
  inspect(frame: Frame, pointer: Point): { marks: ReactNode; readout: ReactNode } | undefined;
}

const KEY_STEPS = 40;

function widened({ domain: [from, to], ...rest }: Axis): Axis {
  const margin = from === to ? Math.max(Math.abs(from) / 2, 1) : 0;
  // The width of a domain must itself be finite.
  const bounded = (value: number) => clamp(value, -8e307, 8e307);
  return { ...rest, domain: [bounded(from - margin), bounded(to + margin)] };
}

export function pointerIn({ currentTarget, clientX, clientY }: MouseEvent): Point {
  const box = currentTarget.getBoundingClientRect();
  return { x: clientX - box.left, y: clientY - box.top };
}

export function Plot({ label, x, y, headroom = 0, draw, inspect }: PlotProps) {
  const [ref, { width, height }] = useSize<HTMLElement>();
  const [pointer, setPointer] = useState<Point | null>(null);
  const axes = useSame([widened(x), widened(y)] as const);
  const frame = useMemo(
    () =>
      layOut(...axes, width, height, { left: 0, top: 8 + headroom * (height - 30), right: 12, bottom: 0 }),
    [axes, width, height, headroom],
  );
  const { left, top, right, bottom } = frame;
  const [wide, tall] = [Math.max(0, right - left + 8), Math.max(0, bottom + 4)];
  const drawing = useMemo(() => (width ? draw(frame) : null), [draw, frame, width]);
  const found = pointer && inspect(frame, pointer);

  const moveByKey = (event: KeyboardEvent) => {
    if (event.key === "Escape") setPointer(null);
    const [dx, dy] = ARROWS[event.key] ?? [];
    if (dx === undefined) return;
    event.preventDefault();
    const from = pointer ?? { x: (left + right) / 2, y: (top + bottom) / 2 };
    setPointer({
      x: clamp(from.x + (dx * (right - left)) / KEY_STEPS, left, right),
      y: clamp(from.y + (dy * bottom) / KEY_STEPS, 0, bottom),
    });
  };

  return (
    <figure
      ref={ref}
      aria-label={label}
      aria-busy={!width}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: The arrow keys move the read-out.
      tabIndex={0}
      className={styles.plot}
      onKeyDown={moveByKey}
      onBlur={() => setPointer(null)}
      onPointerLeave={() => setPointer(null)}
      onPointerMove={(event) => setPointer(pointerIn(event))}
    >
      {width > 0 && (
        <svg width={width} height={height} aria-hidden>
          <Axes frame={frame} />
          <svg x={left - 4} width={wide} height={tall} viewBox={`${left - 4} 0 ${wide} ${tall}`} aria-hidden>
            {drawing}
            {found?.marks}
          </svg>
        </svg>
      )}
      {pointer && found && <Readout at={pointer}>{found.readout}</Readout>}
    </figure>
  );
}

/** An SVG path through these points. */
export function polyline(points: readonly (readonly [number, number])[]): string {
  // Browsers drop a path with a huge coordinate, as that of an exploded step would be.
  const near = (pixel: number) => clamp(pixel, -1e5, 1e5).toFixed(1);
  return points.map(([x, y], index) => `${index ? "L" : "M"}${near(x)} ${near(y)}`).join("");
}
