import { useState } from "react";
import type { Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { formatCount, formatTime } from "@/lib/format";
import { oneOf, useUrlState } from "@/state/url";
import type { Board, PanelProps } from "@/summaries/board";
import { positionAt, useAllWrites, useStep } from "@/summaries/steps";
import { TagBoard } from "@/summaries/TagBoard";
import { NothingToShow } from "@/summaries/TagPanels";
import { Button, QueryGate, Segmented } from "@/ui";
import { Markdown } from "./Markdown";
import styles from "./text.module.css";

const ENTRIES_AT_FIRST = 5;
const CELLS_AT_FIRST = 500;

const BOARD: Board = { kind: "text", noun: "text", width: 420, height: 300, Panel: Entries };
const MODES = [
  { value: "markdown", label: "Markdown" },
  { value: "raw", label: "Raw" },
] as const;

const useMode = () => useUrlState("mode", oneOf("markdown", "raw"));

export default function TextView() {
  const [mode, setMode] = useMode();
  return (
    <TagBoard board={BOARD}>
      <Segmented label="Show as" value={mode} options={MODES} onChange={setMode} />
    </TagBoard>
  );
}

/** The text at the slider's step, and below it those that came before. */
function Entries({ run, tag, steps }: PanelProps) {
  const [count, setCount] = useState(ENTRIES_AT_FIRST);
  const [wanted] = useStep();
  const end = wanted === null ? steps.length : positionAt(steps, wanted) + 1;
  const offset = Math.max(0, end - count);
  const query = useApi("/text", { run, tag, offset, limit: end - offset, all_writes: useAllWrites()[0] });
  return (
    <QueryGate query={query}>
      {({ items }) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard scrolls it.
        <div tabIndex={0} className={styles.entries}>
          {!items.length && <NothingToShow />}
          {[...items.entries()].reverse().map(([index, item]) => (
            <Entry key={offset + index} item={item} />
          ))}
          {offset > 0 && (
            <Button small onClick={() => setCount(4 * count)}>
              Show earlier steps
            </Button>
          )}
        </div>
      )}
    </QueryGate>
  );
}

function Entry({ item: { step, wall_time, text, cells } }: { item: Schema<"TextItem"> }) {
  const [mode] = useMode();
  return (
    <article>
      <header>
        <b>Step {formatCount(step)}</b> {formatTime(Number(wall_time))}
      </header>
      {mode === "raw" ? <pre>{text}</pre> : cells ? <Table cells={cells} /> : <Markdown text={text} />}
    </article>
  );
}

function Table({ cells }: { cells: string[][] }) {
  const [rows, setRows] = useState(Math.ceil(CELLS_AT_FIRST / (cells[0]?.length || 1)));
  return (
    <>
      <table>
        <tbody>
          {[...cells.slice(0, rows).entries()].map(([row, texts]) => (
            <tr key={row}>
              {[...texts.entries()].map(([column, text]) => (
                <td key={column}>
                  <Markdown text={text} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {cells.length > rows && (
        <Button small onClick={() => setRows(4 * rows)}>
          Show more of {formatCount(cells.length)} rows
        </Button>
      )}
    </>
  );
}
