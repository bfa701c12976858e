/** Percentiles over steps, as nested bands around the median. */
import { useCallback } from "react";
import { Facts, type Frame, Plot, polyline } from "@/charts";
import { formatCount, formatNumber } from "@/lib/format";
import { nearest } from "@/lib/numbers";
import { type ChartProps, factsOf, type Step } from "./series";

/** A step with no finite value is a gap. */
function stretches(steps: readonly Step[]): Step[][] {
  const found: Step[][] = [[]];
  for (const step of steps) {
    if (Number.isNaN(step.percentiles[0])) found.push([]);
    else found[found.length - 1].push(step);
  }
  return found.filter((stretch) => stretch.length);
}

function trace({ x, y }: Frame, stretch: Step[], level: number) {
  const offsets = stretch.length > 1 ? [0] : [-4, 4];
  return stretch.flatMap((step) =>
    offsets.map((by) => [x(step.step) + by, y(step.percentiles[level])] as const),
  );
}

const rule = ({ x, top, bottom }: Frame, { step }: Step) => `M${x(step)} ${top}V${bottom}`;

export function Bands({ label, series, color }: ChartProps) {
  const { steps, levels } = series;
  const draw = useCallback(
    (frame: Frame) => {
      const [parts, median] = [stretches(steps), levels.length >> 1];
      const band = (level: number) =>
        parts.map((part) =>
          polyline([...trace(frame, part, level), ...trace(frame, part, 2 * median - level).reverse()]),
        );
      const middle = parts.map((part) => polyline(trace(frame, part, median)));
      const faults = steps.filter((step) => step.faulty).map((step) => rule(frame, step));
      return (
        <>
          {levels.slice(0, median).map((percent, level) => (
            <path key={percent} d={band(level).join("")} fill={color} opacity={level ? 0.22 : 0.12} />
          ))}
          <path d={middle.join("")} fill="none" stroke={color} strokeWidth={1.5} />
          <path d={faults.join("")} stroke="var(--danger)" strokeDasharray="4 3" opacity={0.6} />
        </>
      );
    },
    [steps, levels, color],
  );
  return (
    <Plot
      label={label}
      x={{ domain: series.span, kind: "step", title: "step" }}
      y={{ domain: series.range }}
      draw={draw}
      inspect={(frame, pointer) => {
        const step = nearest(steps, (each) => frame.x(each.step) - pointer.x);
        if (!step) return undefined;
        const inner = levels.flatMap((percent, level) =>
          percent % 100 && !Number.isNaN(step.percentiles[level])
            ? [
                [
                  percent === 50 ? "Median" : `${Math.round(percent)}%`,
                  formatNumber(step.percentiles[level], 4),
                ],
              ]
            : [],
        );
        const facts = {
          Step: formatCount(step.step),
          ...Object.fromEntries(inner.reverse()),
          ...factsOf(step),
        };
        return {
          marks: <path d={rule(frame, step)} stroke="var(--text)" />,
          readout: <Facts facts={facts} />,
        };
      }}
    />
  );
}
