/** One run in the table. */
import { Crosshair, EyeOff, NotebookPen } from "lucide-react";
import { memo, useSyncExternalStore } from "react";
import { RunBadges } from "@/app/slots";
import type { Notes } from "@/notes/useNotes";
import { findOwners } from "@/runs/owners";
import { RunName } from "@/runs/RunName";
import { useRuns } from "@/runs/useRuns";
import { Badge, Checkbox, IconButton, Spacer } from "@/ui";
import { type Cell, formatCell, plotted } from "./cells";
import { pointedRun } from "./pointed";
import styles from "./table.module.css";

export const ROW_HEIGHT = 30;

export interface ShownColumn {
  id: string;
  cells: readonly Cell[];
  width: number;
  numeric: boolean;
  digits?: number;
  /** For the first column under a heading, how many share it. Otherwise 0. */
  span: number;
}

interface RunRowProps {
  run: string;
  row: number;
  /** Its place in the table's order. */
  place: number;
  columns: readonly ShownColumn[];
  noted: boolean;
  notes: Notes;
  onEdit(run: string): void;
}

export const RunRow = memo(
  ({ run, row, place, columns, noted, notes: { text, labels, hidden }, onEdit }: RunRowProps) => {
    const { all, isSelected, colorOf, toggle, select } = useRuns();
    const pointed = useSyncExternalStore(pointedRun.subscribe, () => pointedRun.get() === run);
    const selected = isSelected(run);
    return (
      <tr
        aria-rowindex={place + 3}
        data-selected={selected}
        data-pointed={pointed}
        style={{ height: ROW_HEIGHT }}
        onPointerEnter={() => pointedRun.set(run)}
      >
        <th scope="row" className={styles.name}>
          <div>
            {hidden ? (
              <EyeOff size={14} aria-label="Hidden" />
            ) : (
              <Checkbox
                aria-label={run}
                checked={selected}
                color={colorOf(run)}
                onChange={() => toggle(run)}
              />
            )}
            <RunName name={run} swatch={false} />
            <Spacer />
            <span className={styles.actions}>
              {!hidden && (
                <IconButton
                  icon={Crosshair}
                  label={`Only ${run}`}
                  tooltip="Only this run"
                  small
                  onClick={() =>
                    select([
                      run,
                      ...[...findOwners(all)].flatMap(([name, owner]) => (owner === run ? name : [])),
                    ])
                  }
                />
              )}
              <IconButton
                icon={NotebookPen}
                label={`Notes on ${run}`}
                tooltip="Note, labels and hiding"
                small
                onClick={() => onEdit(run)}
              />
            </span>
            <RunBadges run={run} />
          </div>
        </th>
        {noted && (
          <td className={styles.notes} title={[labels.join(", "), text].filter(Boolean).join("\n")}>
            {labels.map((label) => (
              <Badge key={label} tone="accent">
                {label}
              </Badge>
            ))}
            {text}
          </td>
        )}
        {columns.map(({ id, cells, numeric, digits, span }) => {
          const cell = cells[row];
          return (
            <td
              key={id}
              title={cell === null ? undefined : String(cell)}
              className={cell === null ? styles.missing : plotted(cell) === null ? styles.broken : undefined}
              data-numeric={numeric || undefined}
              data-first={span > 0 || undefined}
            >
              {cell === null ? "–" : formatCell(cell, digits)}
            </td>
          );
        })}
        <td data-first />
      </tr>
    );
  },
);
