/** A tensor's statistics in one wrapping row. */
import type { Schema } from "@/api/client";
import { digitsFor, formatCount, formatNumber } from "@/lib/format";
import styles from "./tensor.module.css";

export function Statistics({ statistics }: { statistics: Schema<"TensorStatistics"> }) {
  const { min, max, mean, std, zero_count, nan_count, pos_inf_count, neg_inf_count } = statistics;
  const measures = Object.entries({ Min: min, Max: max, Mean: mean, Std: std });
  const digits = digitsFor(
    [min, max, mean, std].flatMap((value) => (value === null ? [] : Number(value))),
    4,
    10,
  );
  const faults = Object.entries({ NaN: nan_count, "+∞": pos_inf_count, "-∞": neg_inf_count });
  const entry = (name: string, text: string, faulty = false) => (
    <div key={name} className={faulty ? styles.faulty : undefined}>
      <dt>{name}</dt>
      <dd>{text}</dd>
    </div>
  );
  return (
    <dl className={styles.statistics}>
      {measures.map(([name, value]) => entry(name, value === null ? "–" : formatNumber(value, digits)))}
      {entry("Zeros", formatCount(zero_count))}
      {faults.map(([name, count]) => entry(name, formatCount(count), count > 0))}
    </dl>
  );
}
