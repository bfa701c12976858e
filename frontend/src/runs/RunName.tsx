/** A run's colour and label, linked to its own page. */
import { ViewLink } from "@/app/ViewLink";
import { Name } from "@/charts/Name";
import { Swatch } from "@/ui";
import styles from "./runs.module.css";
import { useRuns } from "./useRuns";

export function RunName({ name, swatch = true }: { name: string; swatch?: boolean }) {
  const { colorOf, labelOf, partsOf, byName } = useRuns();
  const label = labelOf(name);
  const title = [...new Set([label, ...(byName.get(name)?.folders ?? [name])])].join("\n");
  return (
    <span className={styles.runName} title={title}>
      {swatch && <Swatch color={colorOf(name)} />}
      <ViewLink view="run" params={{ name }} aria-label={label} className={styles.label}>
        <Name parts={partsOf(name)} />
      </ViewLink>
    </span>
  );
}
