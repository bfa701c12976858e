/** Binned histograms as plain numbers, and what a read-out says of any step. */
import type { Schema } from "@/api/client";
import { digitsFor, formatCount, formatNumber } from "@/lib/format";

export interface Step extends Schema<"BinnedStep"> {
  counts: number[];
  percentiles: number[];
}

export type Series = ReturnType<typeof toSeries>;

export interface ChartProps {
  label: string;
  series: Series;
  color: string;
}

export function toSeries(binned: Schema<"BinnedHistograms">) {
  const edges = binned.edges.map(Number);
  const steps: Step[] = binned.items
    .map((item) => ({
      ...item,
      counts: item.counts.map(Number),
      percentiles: item.percentiles.map(Number),
    }))
    .sort((a, b) => a.step - b.step);
  return {
    steps,
    edges,
    centres: edges.slice(1).map((edge, bin) => edge / 2 + edges[bin] / 2),
    levels: binned.percentiles.map(Number),
    range: [edges[0], edges[edges.length - 1]] as const,
    span: [steps[0]?.step, steps[steps.length - 1]?.step] as const,
  };
}

export function factsOf(step: Step): Record<string, string | null> {
  const digits = digitsFor([Number(step.min), Number(step.max)], 4, 10);
  const counted = (count: number | null) => (count ? formatCount(count) : null);
  return {
    Min: step.min === null ? null : formatNumber(step.min, digits),
    Max: step.max === null ? null : formatNumber(step.max, digits),
    "All values": formatCount(step.count),
    "Off the axis": counted(Math.round(Number(step.below) + Number(step.above))),
    NaN: counted(step.nan_count),
    "+∞": counted(step.pos_inf_count),
    "-∞": counted(step.neg_inf_count),
    "Non-finite": step.faulty && step.nan_count === null ? "not counted" : null,
  };
}
