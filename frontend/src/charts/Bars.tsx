/** Counts between edges, as bars. */
import type { ReactNode } from "react";
import { nearest } from "@/lib/numbers";
import { Facts } from "./Facts";
import type { Axis, Frame } from "./frame";
import { Plot } from "./Plot";

interface BarsProps {
  label: string;
  /** One more than counts. */
  edges: readonly number[];
  counts: readonly number[];
  x?: Omit<Axis, "domain">;
  yTitle?: string;
  /** Where a dashed line crosses the x axis. */
  rule?: number;
  colorOf(index: number): string;
  factsOf(index: number): Record<string, ReactNode>;
}

export function Bars({ label, edges, counts, x, yTitle, rule, colorOf, factsOf }: BarsProps) {
  const middle = ({ x }: Frame, index: number) => (x(edges[index]) + x(edges[index + 1])) / 2;
  const bar = (frame: Frame, index: number, opacity: number) => {
    const width = Math.max(1, 2 * (middle(frame, index) - frame.x(edges[index])) - 1);
    // One outlier among a million values must still show.
    const height = counts[index] && Math.max(2, frame.bottom - frame.y(counts[index]));
    const place = { height, width: edges[index] === edges[index + 1] ? 12 : width, y: frame.bottom - height };
    return (
      <rect
        key={index}
        {...place}
        x={middle(frame, index) - place.width / 2}
        fill={colorOf(index)}
        opacity={opacity}
      />
    );
  };
  return (
    <Plot
      label={label}
      x={{ ...x, domain: [edges[0], edges[counts.length]] }}
      y={{ domain: [0, Math.max(1, ...counts)], kind: "step", title: yTitle }}
      draw={(frame) => (
        <>
          {counts.map((_, index) => bar(frame, index, 0.7))}
          {rule !== undefined && (
            <path
              d={`M${frame.x(rule)} ${frame.top}V${frame.bottom}`}
              stroke="var(--text-muted)"
              strokeDasharray="4 3"
            />
          )}
        </>
      )}
      inspect={(frame, pointer) => {
        const index = nearest([...counts.keys()], (each) => middle(frame, each) - pointer.x) ?? 0;
        return { marks: bar(frame, index, 1), readout: <Facts facts={factsOf(index)} /> };
      }}
    />
  );
}
