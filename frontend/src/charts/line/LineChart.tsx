/** A line chart that fills its parent: lines on a canvas, with axes below and the cursor above as SVG. */

import { type ReactNode, useCallback, useId, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useSize } from "@/lib/hooks";
import { Axes } from "../Axes";
import { layOut } from "../frame";
import { CursorLayer } from "./CursorLayer";
import { axesOf } from "./domain";
import { type Drawing, draw } from "./drawing";
import styles from "./line.module.css";
import { Markers } from "./Markers";
import type { Figure, Marker, Zoom } from "./model";
import { schedulePaint } from "./paint";
import { useGestures } from "./useGestures";
import { isBox, isDrag } from "./zoom";

const MARGINS = { left: 4, top: 16, right: 12, bottom: 0 };
const KEYS = "ArrowLeft ArrowRight Shift+ArrowLeft Shift+ArrowRight + - 0";

interface LineChartProps {
  /** Memoise it: a new one is painted anew. */
  figure: Figure;
  markers?: readonly Marker[];
  /** Other data is on its way. */
  busy?: boolean;
  onZoom(zoom: Zoom | undefined): void;
  /** Shown in place of the axes when there are no traces. */
  children?: ReactNode;
}

export function LineChart({ figure, markers = [], busy = false, onZoom, children }: LineChartProps) {
  const id = useId();
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [measure, { width, height }] = useSize<HTMLElement>();
  const attach = useCallback(
    (node: HTMLElement | null) => {
      setElement(node);
      return measure(node);
    },
    [measure],
  );
  const canvas = useRef<HTMLCanvasElement>(null);
  const frame = useMemo(() => layOut(...axesOf(figure), width, height, MARGINS), [figure, width, height]);
  const drawing = useMemo(
    () => (width && height ? draw(figure, frame) : undefined),
    [figure, frame, width, height],
  );
  const [painted, setPainted] = useState<Drawing>();
  useLayoutEffect(() => {
    if (!canvas.current || !drawing) return;
    return schedulePaint(canvas.current, drawing, frame, () => setPainted(drawing));
  }, [drawing, frame]);

  const { drag, surface, keyboard } = useGestures({ id, element, figure, frame, onZoom });
  const filled = drawing && figure.traces.length > 0;
  const [top, bottom] =
    drag && isBox(drag.from, drag.to) ? [drag.from[1], drag.to[1]] : [frame.top, frame.bottom];
  return (
    <figure
      ref={attach}
      aria-label={figure.title}
      aria-busy={busy || !drawing || painted !== drawing}
      aria-keyshortcuts={KEYS}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Its cursor and zoom work by keyboard.
      tabIndex={0}
      className={styles.figure}
      {...keyboard}
    >
      {filled && (
        <svg aria-hidden="true" className={styles.layer}>
          <Axes frame={frame} />
        </svg>
      )}
      <canvas ref={canvas} {...surface} />
      {filled ? (
        <>
          <p className={styles.notices}>{drawing.notices.join("   ")}</p>
          <CursorLayer id={id} figure={figure} frame={frame} />
          <Markers markers={markers} frame={frame} />
        </>
      ) : (
        <div className={styles.instead}>{children}</div>
      )}
      {drag && isDrag(drag.from, drag.to) && (
        <div
          className={styles.selection}
          style={{
            left: Math.min(drag.from[0], drag.to[0]),
            width: Math.abs(drag.to[0] - drag.from[0]),
            top: Math.min(top, bottom),
            height: Math.abs(bottom - top),
          }}
        />
      )}
    </figure>
  );
}
