/** The programs that wrote a run, and what each says of it. */
import { useApi } from "@/api/useApi";
import { Facts } from "@/charts";
import { formatCount } from "@/lib/format";
import { RunName } from "@/runs/RunName";
import { Card } from "@/ui";
import styles from "./tracked.module.css";

export function WritersCard({ run }: { run: string }) {
  const { data } = useApi("/sources", { run }, { keepPrevious: false });
  if (!data?.writers.length) return null;
  const { writers, parent, children } = data;
  return (
    <Card aria-label="Written by" title="Written by">
      <div className={styles.writers}>
        {writers.map(({ title, files, file_count, facts }) => (
          <div key={title}>
            <h4>{title}</h4>
            <p className={styles.muted}>
              {[...new Set(files)].join(", ")}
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
  if (!runs.length) return null;
  return (
    <div>
      <h4>{title}</h4>
      <ul className={styles.relatives}>
        {runs.map((name) => (
          <li key={name}>
            <RunName name={name} />
          </li>
        ))}
      </ul>
    </div>
  );
}
