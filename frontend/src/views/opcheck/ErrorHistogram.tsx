/** How many elements are off by how much. Bars to the right of the line fail. */
import type { Schema } from "@/api/client";
import { Bars, ticks } from "@/charts";
import { formatCount, formatNumber } from "@/lib/format";

export function ErrorHistogram({ histogram: { edges, counts } }: { histogram: Schema<"TensorHistogram"> }) {
  const powers = edges.map((edge) => Math.log10(Number(edge)));
  const range = (index: number) => {
    const [from, to] = [edges[index], edges[index + 1]].map((edge) => `${formatNumber(edge, 2)}×`);
    return index === 0 ? `up to ${to}` : index === counts.length - 1 ? `over ${from}` : `${from} to ${to}`;
  };
  const multiples = (count: number) =>
    ticks([powers[0], powers[counts.length]], count, "step").map(({ value }) => ({
      value,
      label: `${formatNumber(10 ** value)}×`,
    }));
  return (
    <Bars
      label="Error histogram"
      edges={powers}
      counts={counts}
      x={{ ticks: multiples }}
      yTitle="Elements"
      rule={0}
      colorOf={(index) => (powers[index] < 0 ? "var(--success)" : "var(--danger)")}
      factsOf={(index) => ({ Error: range(index), Elements: formatCount(counts[index]) })}
    />
  );
}
