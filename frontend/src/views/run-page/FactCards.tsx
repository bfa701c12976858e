/** A run's settings, results, lineage, files and warnings. */

import { type ReactNode, useState } from "react";
import type { Answer } from "@/api/client";
import { useApi } from "@/api/useApi";
import { Facts } from "@/charts";
import { digitsFor, formatBytes, formatCount, formatNumber, formatTime, plural } from "@/lib/format";
import { compareNames, matcher } from "@/lib/names";
import { Badge, Button, Card, SearchInput } from "@/ui";
import table from "@/ui/table.module.css";
import styles from "./run.module.css";

type Overview = Answer<"/run">;
type Fact = [name: string, value: string];

const FIRST_SHOWN = 20;
const MORE_SHOWN = 200;

/** The first of many items, and the button that shows more. */
function usePaged<T>(items: readonly T[]): [T[], ReactNode] {
  const [shown, setShown] = useState(FIRST_SHOWN);
  const more = items.length > shown && (
    <Button variant="ghost" small className={styles.more} onClick={() => setShown(shown + MORE_SHOWN)}>
      Show more ({formatCount(items.length - shown)})
    </Button>
  );
  return [items.slice(0, shown), more];
}

function FactCard({ title, facts, children }: { title: string; facts: Fact[]; children?: ReactNode }) {
  const [search, setSearch] = useState("");
  const matches = matcher(search);
  const [shown, more] = usePaged(facts.filter((fact) => fact.some(matches)));
  if (!facts.length && !children) return null;
  return (
    <Card aria-label={title} title={title}>
      {facts.length > FIRST_SHOWN && (
        <SearchInput label={`Search ${title}`} placeholder="Search" value={search} onChange={setSearch} />
      )}
      {children}
      <Facts look="ruled" facts={shown} />
      {more}
    </Card>
  );
}

function factsOf<T>(values: Record<string, T>, spell: (value: T) => string): Fact[] {
  return Object.keys(values)
    .sort(compareNames)
    .map((name) => [name, spell(values[name])]);
}

export function SettingsCards({ overview: { run, lineage } }: { overview: Overview }) {
  const { training, evaluation } = lineage ?? {};
  const known = <T,>(name: string, value: T | null | undefined, spell: (value: T) => string): Fact[] =>
    value == null || value === "" ? [] : [[name, spell(value)]];
  const samples = (count: number) => plural(count, "sample");
  const columns = useApi("/table/columns").data?.hparams ?? [];
  const telling = new Set(columns.filter((column) => column.telling).map(({ name }) => name));
  // Of a hundred settings, those that tell this run from the others come first.
  const settings = factsOf(run.hparams, String).sort(([a], [b]) => +telling.has(b) - +telling.has(a));
  return (
    <>
      <FactCard title="Hyperparameters" facts={settings} />
      <FactCard
        title="Metrics"
        facts={factsOf(run.metrics, (value) => formatNumber(value, digitsFor([Number(value)], 6, 9)))}
      />
      <FactCard
        title="Lineage"
        facts={[
          ...known("Network", training?.network, String),
          ...known("Loss of the last batch", training?.loss, (loss) =>
            formatNumber(loss, digitsFor([Number(loss)], 6, 9)),
          ),
          ...known("Training data", training?.dataset_path, String),
          ...known("Training set", training?.dataset_size, samples),
          ...known("Evaluation data", evaluation?.dataset_path, String),
          ...known("Evaluation set", evaluation?.dataset_size, samples),
          ...known("Checkpoint", training?.checkpoint, String),
          ...known("Checkpoint size", training?.model_size || null, formatBytes),
        ]}
      >
        {lineage && !training && (
          <p className={styles.muted}>No training record yet: MindSpore writes it when training ends.</p>
        )}
      </FactCard>
    </>
  );
}

export function FilesCard({ files }: Pick<Overview, "files">) {
  const [shown, more] = usePaged(files);
  return (
    <Card aria-label="Files" title="Files" badges={<Badge>{formatCount(files.length)}</Badge>} flush>
      <table className={`${table.table} ${styles.files}`}>
        <thead>
          <tr>
            <th>Name</th>
            <th>Format</th>
            <th>Modified</th>
            <th className={table.number}>Size</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, format, modified, size }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: Files of several folders may be alike in all else.
            <tr key={index}>
              <td>{name}</td>
              <td>{format}</td>
              <td>{formatTime(modified)}</td>
              <td className={table.number}>{formatBytes(size)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Card>
  );
}

export function WarningsCard({ warnings }: Pick<Overview, "warnings">) {
  const [shown, more] = usePaged(warnings);
  if (!warnings.length) return null;
  return (
    <Card
      aria-label="Warnings"
      title="Warnings"
      badges={<Badge tone="warning">{formatCount(warnings.length)}</Badge>}
    >
      <ul className={styles.warnings}>
        {shown.map(({ file, offset, message }) => (
          <li key={[file, offset, message].join()}>
            {message} {!message.includes(file) && <code>{file}</code>}
          </li>
        ))}
      </ul>
      {more}
    </Card>
  );
}
