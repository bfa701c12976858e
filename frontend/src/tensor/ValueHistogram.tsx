/** How a tensor's values are spread. */
import type { Schema } from "@/api/client";
import { Bars } from "@/charts";
import { formatCount, formatNumber } from "@/lib/format";
import { Empty } from "@/ui";

interface ValueHistogramProps {
  label: string;
  histogram: Schema<"TensorHistogram">;
  color?: string;
}

export function ValueHistogram({
  label,
  histogram: { edges, counts },
  color = "var(--accent)",
}: ValueHistogramProps) {
  if (!counts.length) return <Empty title="No finite numbers" />;
  const factsOf = (index: number) => ({
    Values: `${formatNumber(edges[index], 4)} to ${formatNumber(edges[index + 1], 4)}`,
    Count: formatCount(counts[index]),
  });
  return <Bars {...{ label, counts, factsOf }} edges={edges.map(Number)} colorOf={() => color} />;
}
