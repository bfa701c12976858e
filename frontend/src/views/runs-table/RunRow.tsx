/** One run in the table. */
import { EyeOff, NotebookPen } from "lucide-react";
import { memo, useSyncExternalStore } from "react";
import { RunBadges } from "@/app/slots";
import { formatDifference, formatTime } from "@/lib/format";
import type { Notes } from "@/notes/useNotes";
import { BaselineBadge, RunActions } from "@/runs/RunActions";
import { RunName } from "@/runs/RunName";
import { Age, StateIcon, stateText } from "@/runs/RunState";
import { type Run, useRuns } from "@/runs/useRuns";
import { Badge, Checkbox, IconButton, Spacer } from "@/ui";
import { type Cell, formatCell, plotted } from "./cells";
import { isHparam, isMetric } from "./columns";
import { pointedRun } from "./pointed";
import styles from "./table.module.css";

export const ROW_HEIGHT = 30;

export interface ShownColumn {
  id: string;
  cells: readonly Cell[];
  width: number;
  numeric: boolean;
  digits?: number;
  /** The baseline's cell, if there is a baseline. */
  base?: Cell;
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

interface ValueProps {
  column: ShownColumn;
  cell: Cell;
  run?: Run;
  isBaseline: boolean;
}

/** Beside a baseline, a metric shows how far it is from that, and a setting whether it is another. */
function Value({ column: { id, numeric, digits, span, base }, cell, run, isBaseline }: ValueProps) {
  const time = id === "run:updated" && typeof cell === "number" ? cell : undefined;
  const text = id === "run:state" && run ? stateText(run) : formatCell(cell, digits);
  return (
    <td
      title={cell === null ? undefined : time === undefined ? String(cell) : formatTime(time)}
      className={cell === null ? styles.missing : plotted(cell) === null ? styles.broken : undefined}
      data-numeric={numeric || undefined}
      data-first={span > 0 || undefined}
      data-changed={(isHparam(id) && base !== undefined && String(cell) !== String(base)) || undefined}
    >
      {cell === null ? "–" : time === undefined ? text : <Age time={time} />}
      {isMetric(id) && typeof base === "number" && (
        <small className={styles.difference}>
          {typeof cell === "number" && !isBaseline && formatDifference(cell - base)}
        </small>
      )}
    </td>
  );
}

export const RunRow = memo(
  ({ run, row, place, columns, noted, notes: { text, labels, hidden }, onEdit }: RunRowProps) => {
    const { byName, baseline, isSelected, colorOf, toggle } = useRuns();
    const training = byName.get(run);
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
              {!hidden && <RunActions name={run} />}
              <IconButton
                icon={NotebookPen}
                label={`Notes on ${run}`}
                tooltip="Note, labels and hiding"
                small
                onClick={() => onEdit(run)}
              />
            </span>
            <BaselineBadge name={run} />
            <RunBadges run={run} />
            {training && <StateIcon run={training} />}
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
        {columns.map((column) => (
          <Value
            key={column.id}
            column={column}
            cell={column.cells[row]}
            run={training}
            isBaseline={run === baseline}
          />
        ))}
        <td data-first />
      </tr>
    );
  },
);
