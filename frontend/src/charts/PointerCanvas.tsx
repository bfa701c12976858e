/** A canvas that fills its parent, follows the theme, and shows a read-out under the pointer. */
import { type ComponentProps, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { type Size, useSize } from "@/lib/hooks";
import { saveFile } from "@/lib/save";
import { token, useTheme } from "@/state/theme";
import styles from "./charts.module.css";
import { Readout } from "./Readout";

export type Pen = CanvasRenderingContext2D;

interface Hit {
  x: number;
  y: number;
  readout: ReactNode;
  onClick?(): void;
}

/** Draws, and returns the way to find what it drew at a place. */
export type Draw = (pen: Pen, size: Size) => (x: number, y: number) => Hit | undefined;

interface PointerCanvasProps extends ComponentProps<"canvas"> {
  label: string;
  /** Called again whenever its identity changes. */
  draw: Draw;
}

export function PointerCanvas({ label, draw, onPointerMove, ...rest }: PointerCanvasProps) {
  const [measure, size] = useSize();
  const figure = useRef<HTMLElement>(null);
  const [drawn, setDrawn] = useState<{ find: ReturnType<Draw> }>();
  const [pointer, setPointer] = useState<[number, number]>();
  const theme = useTheme();

  // biome-ignore lint/correctness/useExhaustiveDependencies: Drawing reads the theme's tokens.
  useLayoutEffect(() => {
    const pen = figure.current?.querySelector("canvas")?.getContext("2d");
    if (!pen || !size.width || !size.height) return;
    pen.canvas.width = Math.round(size.width * devicePixelRatio);
    pen.canvas.height = Math.round(size.height * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = token("--surface");
    pen.fillRect(0, 0, size.width, size.height);
    pen.font = `${token("--text-xs")} ${token("--font")}`;
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    setDrawn({ find: draw(pen, size) });
  }, [draw, size, theme]);

  const hit = useMemo(() => pointer && drawn?.find(...pointer), [pointer, drawn]);
  return (
    <figure ref={figure} className={styles.canvas} aria-busy={!drawn}>
      <div ref={measure}>
        <canvas
          role="img"
          aria-label={label}
          data-clickable={hit?.onClick && ""}
          onPointerMove={(event) => {
            onPointerMove?.(event);
            setPointer(event.buttons ? undefined : [event.nativeEvent.offsetX, event.nativeEvent.offsetY]);
          }}
          onPointerLeave={() => setPointer(undefined)}
          onClick={({ nativeEvent }) => drawn?.find(nativeEvent.offsetX, nativeEvent.offsetY)?.onClick?.()}
          {...rest}
        />
      </div>
      {hit && (
        <>
          <span className={styles.hit} style={{ left: hit.x, top: hit.y }} />
          <Readout at={hit}>{hit.readout}</Readout>
        </>
      )}
    </figure>
  );
}

export function strokeLine(pen: Pen, points: readonly (readonly number[])[], color: string, width = 1): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

/** Text with a rim in the background's colour, so that it can be read over marks. */
export function writeLabel(pen: Pen, text: string, x: number, y: number, color: string, rim: string): void {
  pen.strokeStyle = rim;
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = color;
  pen.fillText(text, x, y);
}

/** Save the first canvas in an element. */
export function saveCanvas(within: Element | null, filename: string): void {
  within?.querySelector("canvas")?.toBlob((blob) => blob && saveFile(blob, filename));
}
