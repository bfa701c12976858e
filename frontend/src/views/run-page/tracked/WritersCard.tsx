/** The programs that wrote a run, and what each says of it. */
import { useApi } from "@/api/useApi";
import { Facts } from "@/charts";
import { formatCount } from "@/lib/format";
import { RunName } from "@/runs/RunName";
import { Card } from "@/ui";
import styles from "./tracked.module.css";

export function WritersCard({ run }: { run: string }) {
  const { data } = useApi("/sources", { run }, { keepPrevious: false });
  if (!data) return null;
  const { parent, children } = data;
  // The sources and the files have cards of their own.
  const writers = data.writers.filter(({ facts }) => facts.length);
  if (!writers.length && !parent && !children.length) return null;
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
            <Facts look="ruled" facts={facts} />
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
