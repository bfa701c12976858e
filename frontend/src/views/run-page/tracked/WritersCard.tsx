/** The programs that wrote a run, and what each says of it. */
import type { Answer } from "@/api/client";
import { ViewLink } from "@/app/ViewLink";
import { Facts } from "@/charts";
import { formatCount } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { Card } from "@/ui";
import styles from "./tracked.module.css";

export function WritersCard({ sources: { writers, parent, children } }: { sources: Answer<"/sources"> }) {
  if (!writers.length) return null;
  return (
    <Card aria-label="Written by" title="Written by">
      <div className={styles.writers}>
        {writers.map(({ title, files, file_count, facts }) => (
          <div key={title}>
            <h4>{title}</h4>
            <p className={styles.muted}>
              {files.join(", ")}
              {file_count > files.length && ` and ${formatCount(file_count - files.length)} more`}
            </p>
            {facts.length > 0 && <Facts look="ruled" facts={facts} />}
          </div>
        ))}
        <Relatives title="Nested in" runs={parent ? [parent] : []} />
        <Relatives title="Nested runs" runs={children} />
      </div>
    </Card>
  );
}

function Relatives({ title, runs }: { title: string; runs: readonly string[] }) {
  const { labelOf } = useRuns();
  if (!runs.length) return null;
  return (
    <div>
      <h4>{title}</h4>
      <ul className={styles.relatives}>
        {runs.map((name) => (
          <li key={name}>
            <ViewLink view="run" params={{ name }}>
              {labelOf(name)}
            </ViewLink>
          </li>
        ))}
      </ul>
    </div>
  );
}
