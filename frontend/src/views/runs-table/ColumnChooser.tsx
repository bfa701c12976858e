/** Choose the table's columns. */

import { Columns3 } from "lucide-react";
import { useState } from "react";
import { formatCount } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { matcher } from "@/lib/names";
import { Button, Checkbox, Popover, SearchInput, Select, Spacer } from "@/ui";
import { derivedTag } from "@/views/scalars/charts";
import { useDerived } from "@/views/scalars/settings";
import {
  type Available,
  atColumn,
  headingsOf,
  hparamColumn,
  MAX_SHOWN_COLUMNS,
  metricColumns,
  RUN_COLUMNS,
  sourceOf,
  stepColumn,
  titleOf,
} from "./columns";
import styles from "./runs.module.css";
import { useChosenColumns } from "./useComparison";

const MAX_LISTED = 200;

interface Props {
  available: Available;
  columns: readonly string[];
  /** The column that the table is judged by. */
  metric?: string;
}

export function ColumnChooser(props: Props) {
  return (
    <Popover align="end" className={styles.chooser} trigger={<Button icon={Columns3}>Columns</Button>}>
      <Choices {...props} />
    </Popover>
  );
}

function Choices({ available, columns, metric }: Props) {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useChosenColumns();
  const matches = matcher(search);
  const hparams = available.hparams
    .filter(({ name }) => matches(name))
    .sort((a, b) => Number(b.differs) - Number(a.differs));
  const metrics = [...useDerived()[0].map(derivedTag), ...available.metrics].filter(matches);
  const extremes = available.metrics.flatMap((name) => [`min:${name}`, `max:${name}`]);
  const [best, setBest] = useState(
    [metric, available.main].find((column) => column && extremes.includes(column)) ?? extremes[0],
  );
  const matching = new Set([
    ...hparams.map(({ name }) => hparamColumn(name)),
    ...metrics.flatMap(metricColumns),
  ]);
  const unlisted = Math.max(0, hparams.length - MAX_LISTED) + Math.max(0, metrics.length - MAX_LISTED);
  const full = columns.length >= MAX_SHOWN_COLUMNS;
  const set = (next: readonly string[]) =>
    setChosen(next.length ? [...new Set(next)].slice(0, MAX_SHOWN_COLUMNS) : [""]);
  const box = (column: string) => ({
    checked: columns.includes(column),
    disabled: full && !columns.includes(column),
    onChange: (on: boolean) => set(toggled(columns, column, on)),
  });
  return (
    <>
      <SearchInput
        label="Search columns"
        placeholder="Search columns (regex)"
        value={search}
        onChange={setSearch}
      />
      <div className={styles.choices}>
        {!search && (
          <div>
            <h3>Progress</h3>
            {Object.entries(RUN_COLUMNS).map(([column, title]) => (
              <Checkbox key={column} label={title} {...box(column)} />
            ))}
          </div>
        )}
        {metrics.length > 0 && (
          <div className={styles.best}>
            <h3>Metrics</h3>
            <small>“At best” is at the step of</small>
            <Select
              label="Best value"
              value={best}
              options={[...new Set([best, ...extremes.slice(0, 2 * MAX_LISTED)])].map((value) => ({
                value,
                label: titleOf(value),
              }))}
              onChange={setBest}
            />
          </div>
        )}
        {metrics.slice(0, MAX_LISTED).map((name) => (
          <div key={name}>
            <span className={styles.clipped} title={name}>
              {name}
            </span>
            {[
              ...metricColumns(name),
              stepColumn(`min:${name}`),
              stepColumn(`max:${name}`),
              atColumn(name, best),
            ].map((column) => (
              <Checkbox
                key={column}
                label={sourceOf(column) === "at" ? "at best" : sourceOf(column).replace("_", " ")}
                aria-label={`${headingsOf(column)[1]} of ${name}`}
                {...box(column)}
              />
            ))}
          </div>
        ))}
        {hparams.length > 0 && <h3>Hyperparameters</h3>}
        {hparams.slice(0, MAX_LISTED).map(({ name, differs }) => (
          <div key={name}>
            <Checkbox
              label={<span className={styles.clipped}>{name}</span>}
              title={name}
              {...box(hparamColumn(name))}
            />
            {!differs && <small>constant</small>}
          </div>
        ))}
        {unlisted > 0 && <small>Search to find {formatCount(unlisted)} more.</small>}
        {!matching.size && <small>No column matches.</small>}
      </div>
      <div className={styles.cluster}>
        <Button small onClick={() => set([...columns, ...matching])}>
          All
        </Button>
        <Button small onClick={() => set(columns.filter((column) => search && !matching.has(column)))}>
          None
        </Button>
        <Button small disabled={!chosen.length} onClick={() => setChosen([])}>
          Default
        </Button>
        <Spacer />
        {full && <small>{MAX_SHOWN_COLUMNS} columns at most</small>}
      </div>
    </>
  );
}
