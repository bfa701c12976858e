/** A name that, where room is short, keeps the parts which tell it from the others. */
import type { NamePart } from "@/lib/names";
import styles from "./charts.module.css";

/** Where even those parts do not fit, a number at the end of one stays: it is most often what differs. */
const ENDING = /\d[\d.]{0,5}\W?$/;

export function Name({ parts }: { parts: readonly NamePart[] }) {
  const pieces = parts.flatMap(({ text, telling }) => {
    const at = telling ? text.search(ENDING) : -1;
    return at < 0
      ? [[text, telling ? "last" : "first"]]
      : [
          [text.slice(0, at), "last"],
          [text.slice(at), "never"],
        ];
  });
  return (
    <bdi className={styles.name}>
      {pieces.map(([text, cut], index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: The pieces have no identity but their place.
        <span key={index} data-cut={cut}>
          {text}
        </span>
      ))}
    </bdi>
  );
}
