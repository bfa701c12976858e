/** A canvas with one mark for each run. Thousands are drawn over several frames, so the page never stalls. */
import { useEffect, useRef } from "react";
import { clamp } from "@/lib/numbers";
import styles from "./plots.module.css";

const MARKS_PER_FRAME = 500;

export type DrawMark = (context: CanvasRenderingContext2D, row: number) => void;

interface MarksProps {
  width: number;
  height: number;
  rows: readonly number[];
  /** The canvas is redrawn when this or `rows` changes. */
  draw: DrawMark;
}

export function Marks({ width, height, rows, draw }: MarksProps) {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = ref.current?.getContext("2d");
    if (!context) return;
    const { canvas } = context;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    context.scale(devicePixelRatio, devicePixelRatio);
    let frame = 0;
    const drawFrom = (first: number) => {
      const next = first + MARKS_PER_FRAME;
      for (const row of rows.slice(first, next)) draw(context, row);
      if (next < rows.length) frame = requestAnimationFrame(() => drawFrom(next));
    };
    drawFrom(0);
    return () => cancelAnimationFrame(frame);
  }, [width, height, rows, draw]);
  return <canvas ref={ref} className={styles.layer} style={{ width, height }} />;
}

/** For runs that are brushed away or not selected. It is legible on both themes. */
export const DIMMED = "#909090";

/** The more marks, the fainter each. */
export const opacityOf = (count: number) => clamp(6 / Math.sqrt(count), 0.12, 0.9);
