/** The tooltip: each trace's value at the cursor, highest first. */

import { formatCount, formatNumber } from "@/lib/format";
import { nameSplitter } from "@/lib/names";
import type { Frame } from "../frame";
import { Readout, ReadoutTable } from "../Readout";
import { LineSample } from "./Legend";
import type { Reading } from "./reading";

const MAX_ROWS = 12;
/** All that single precision holds. */
const VALUE_DIGITS = 7;
/** In a chart wider than this, there is room for it beside the cursor. */
const ROOMY_WIDTH = 800;

interface ReadingsProps {
  readings: readonly Reading[];
  nearest: Reading;
  frame: Frame;
  /** The cursor, in the frame's pixels. */
  left: number;
}

function cellsOf({ trace, index }: Reading, smoothed: boolean): Record<string, string> {
  const { y, raw, details, valueTitle = "Value" } = trace;
  return {
    ...(smoothed && { Smoothed: raw ? formatNumber(y[index]) : "" }),
    [valueTitle]: formatNumber((raw ?? y)[index], VALUE_DIGITS),
    ...details?.(index),
  };
}

export function Readings({ readings, nearest, frame, left }: ReadingsProps) {
  const first = Math.max(0, Math.min(readings.indexOf(nearest) - MAX_ROWS / 2, readings.length - MAX_ROWS));
  const shown = readings.slice(first, first + MAX_ROWS);
  const partsOf = nameSplitter(shown.map(({ trace }) => trace.label));
  const below = readings.length - first - shown.length;
  return (
    <Readout at={frame.width < ROOMY_WIDTH ? undefined : { x: left, y: frame.top }}>
      <ReadoutTable
        corner={first > 0 && `${formatCount(first)} higher`}
        rows={shown.map((reading) => ({
          key: reading.trace.label,
          name: <LineSample entry={reading.trace} parts={partsOf(reading.trace.label)} />,
          cells: cellsOf(
            reading,
            shown.some(({ trace }) => trace.raw),
          ),
          nearest: reading === nearest,
        }))}
      />
      {below > 0 && <small>{formatCount(below)} lower</small>}
    </Readout>
  );
}
