/** A slice as a picture, with a legend and a read-out. */
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { Facts, Readout } from "@/charts";
import { digitsFor, formatNumber } from "@/lib/format";
import { useSize } from "@/lib/hooks";
import { rangeOf } from "@/lib/numbers";
import { Empty, Swatch } from "@/ui";
import { colorScale, css, NON_FINITE } from "./colors";
import { exactly, type Matrix, toMatrix } from "./matrix";
import type { CellsProps } from "./TensorTable";
import styles from "./tensor.module.css";

const MAX_CELL_SIZE = 64;
const MIN_CELL_SIZE = 8; // Below this, cells give up being square and use the room there is.
const MIN_SIDE = 48;

/** For each pixel, the cell it shows. Of several that is a non-finite one, or else the largest. */
function cellsOfPixels({ rows, columns, values }: Matrix, width: number, height: number): Int32Array {
  const shown = new Int32Array(width * height).fill(-1);
  const weight = (cell: number) => (Number.isNaN(values[cell]) ? Infinity : Math.abs(values[cell]));
  for (let cell = 0; cell < values.length; cell++) {
    const row = Math.floor((Math.floor(cell / columns) * height) / rows);
    const pixel = row * width + Math.floor(((cell % columns) * width) / columns);
    if (shown[pixel] < 0 || weight(cell) > weight(shown[pixel])) shown[pixel] = cell;
  }
  return shown;
}

export function HeatMap({ label, cells, range }: CellsProps) {
  const [ref, room] = useSize();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointer, setPointer] = useState<{ x: number; y: number } | null>(null);
  const matrix = useMemo(() => toMatrix(cells, "across"), [cells]);
  const [low, high] = useMemo(() => range ?? rangeOf(matrix.values), [range, matrix]);
  const scale = useMemo(() => colorScale([low, high]), [low, high]);
  const faults = useMemo(
    () =>
      new Set(
        Array.from(
          matrix.values.filter((value) => !Number.isFinite(value)),
          exactly,
        ),
      ),
    [matrix],
  );

  const { rows, columns } = matrix;
  const cell = Math.max(MIN_CELL_SIZE, Math.min(MAX_CELL_SIZE, room.width / columns, room.height / rows));
  const side = (count: number, most: number) => Math.floor(Math.min(most, Math.max(MIN_SIDE, count * cell)));
  const size = { width: side(columns, room.width) || 0, height: side(rows, room.height) || 0 };
  const [width, height] = [Math.min(columns, size.width), Math.min(rows, size.height)];
  const shown = useMemo(() => cellsOfPixels(matrix, width, height), [matrix, width, height]);

  useLayoutEffect(() => {
    if (!shown.length) return;
    const picture = new ImageData(width, height);
    picture.data.fill(255);
    shown.forEach((index, pixel) => {
      picture.data.set(scale.colorOf(matrix.values[index]), 4 * pixel);
    });
    canvas.current?.getContext("2d")?.putImageData(picture, 0, 0);
  }, [shown, matrix, scale, width, height]);

  if (!rows) return <Empty title="No values">This slice is empty.</Empty>;
  const digits = digitsFor([scale.low, scale.high], 3, 10);
  const under =
    pointer &&
    shown[
      Math.floor((pointer.y * height) / size.height) * width + Math.floor((pointer.x * width) / size.width)
    ];
  return (
    <figure aria-label={label} aria-busy={!shown.length} className={styles.heatMap}>
      <div ref={ref} className={styles.fill}>
        <div className={styles.picture} style={size}>
          <canvas
            ref={canvas}
            width={width}
            height={height}
            onPointerMove={({ nativeEvent }) =>
              setPointer({ x: nativeEvent.offsetX, y: nativeEvent.offsetY })
            }
            onPointerLeave={() => setPointer(null)}
          />
          {pointer && under != null && (
            <Readout at={pointer}>
              <Facts
                facts={{ [matrix.position(under)]: cells.texts?.[under] ?? exactly(matrix.values[under]) }}
              />
            </Readout>
          )}
        </div>
      </div>
      <figcaption>
        {matrix.values.some(Number.isFinite) && (
          <>
            {formatNumber(scale.low, digits)}
            <span className={styles.ramp} style={{ background: scale.gradient }} />
            {formatNumber(scale.high, digits)}
          </>
        )}
        {Object.entries(NON_FINITE).map(
          ([name, color]) =>
            faults.has(name) && (
              <span key={name} className={styles.key}>
                <Swatch color={css(color)} /> {name}
              </span>
            ),
        )}
      </figcaption>
    </figure>
  );
}
