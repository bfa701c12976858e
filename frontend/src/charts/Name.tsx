/** A name that, where room is short, keeps the parts which tell it from the others. */
import type { NamePart } from "@/lib/names";
import styles from "./charts.module.css";

export function Name({ parts }: { parts: readonly NamePart[] }) {
  return (
    <bdi className={styles.name}>
      {parts.map(({ text, cut }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: The parts have no identity but their place.
        <span key={index} data-cut={cut}>
          {text}
        </span>
      ))}
    </bdi>
  );
}
