/** The box that says what lies under the pointer. */
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { place } from "@/ui/place";
import styles from "./charts.module.css";

const GAP = 14;

/**
 * It goes beside `at`, in pixels from the parent's corner, or without that beside the card around it.
 * It is in the top layer, so no card cuts it off.
 */
export function Readout({ at, children }: { at?: { x: number; y: number }; children: ReactNode }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box?.parentElement) return;
    box.togglePopover(true);
    if (!at) return place(box, box.closest("section") ?? box.parentElement, "start");
    const origin = box.parentElement.getBoundingClientRect();
    const beside = (place: number, size: number, room: number) =>
      `${Math.max(4, place + GAP + size < room ? place + GAP : place - GAP - size)}px`;
    box.style.left = beside(origin.left + at.x, box.offsetWidth, innerWidth);
    box.style.top = beside(origin.top + at.y, box.offsetHeight, innerHeight);
  });
  return (
    <div ref={ref} role="tooltip" popover="manual" className={styles.readout}>
      {children}
    </div>
  );
}

interface ReadoutTableProps {
  corner: ReactNode;
  rows: readonly { key: string; name: ReactNode; cells: Record<string, string>; nearest?: boolean }[];
}

/** A row for each line, and a column for each title that any row has a cell for. */
export function ReadoutTable({ corner, rows }: ReadoutTableProps) {
  const columns = [...new Set(rows.flatMap(({ cells }) => Object.keys(cells)))];
  return (
    <table>
      <thead>
        <tr>
          <th>{corner}</th>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, name, cells, nearest }) => (
          <tr key={key} data-nearest={nearest}>
            <td>{name}</td>
            {columns.map((column) => (
              <td key={column}>{cells[column]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
