/** Names and their values. Those without a value are left out. */
import type { ReactNode } from "react";
import styles from "./charts.module.css";

interface FactsProps {
  facts: Record<string, ReactNode> | readonly (readonly [name: string, value: ReactNode])[];
  /** `figures` are set to the right, as in a read-out. `ruled` adds lines, for a card. `text` is set to the left. */
  look?: "figures" | "ruled" | "text";
}

export function Facts({ facts, look = "figures" }: FactsProps) {
  return (
    <dl className={styles.facts} data-look={look}>
      {(Array.isArray(facts) ? facts : Object.entries(facts)).map(
        ([name, value]) =>
          value != null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
