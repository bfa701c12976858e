/** Choose the table's columns. */
import { Columns3 } from "lucide-react";
import { useState } from "react";
import { formatCount } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { matcher } from "@/lib/names";
import { Button, Checkbox, Popover, SearchInput, Spacer } from "@/ui";
import { type Available, hparamColumn, MAX_SHOWN_COLUMNS, metricColumns, sourceOf } from "./columns";
import styles from "./runs.module.css";
import { useChosenColumns } from "./useComparison";

const MAX_LISTED = 200;

interface Props {
  available: Available;
  columns: readonly string[];
}

export function ColumnChooser(props: Props) {
  return (
    <Popover align="end" className={styles.chooser} trigger={<Button icon={Columns3}>Columns</Button>}>
      <Choices {...props} />
    </Popover>
  );
}

function Choices({ available, columns }: Props) {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useChosenColumns();
  const matches = matcher(search);
  const hparams = available.hparams.filter(({ name }) => matches(name));
  const metrics = available.metrics.filter(matches);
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
        {metrics.length > 0 && <h3>Metrics</h3>}
        {metrics.slice(0, MAX_LISTED).map((name) => (
          <div key={name}>
            <span className={styles.clipped} title={name}>
              {name}
            </span>
            {metricColumns(name).map((column) => (
              <Checkbox
                key={column}
                label={sourceOf(column)}
                aria-label={`${sourceOf(column)} of ${name}`}
                {...box(column)}
              />
            ))}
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
