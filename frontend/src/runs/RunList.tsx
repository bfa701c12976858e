/** The sidebar's list of runs. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { Clock } from "lucide-react";
import { useRef } from "react";
import { NearMissesButton } from "@/app/NearMisses";
import { RunBadges, RunListNotes } from "@/app/slots";
import { pointedOwner } from "@/charts/line/cursor";
import { formatCount } from "@/lib/format";
import { text, useUrlState } from "@/state/url";
import { Button, Checkbox, SearchInput, Spacer, Spinner } from "@/ui";
import { ColorPicker, DistinctColors } from "./ColorPicker";
import { BaselineBadge, RunActions } from "./RunActions";
import { RunName } from "./RunName";
import { RunState } from "./RunState";
import styles from "./runs.module.css";
import { type Run, useRuns } from "./useRuns";

const ROW_HEIGHT = 44;

function RunRow({ run, top }: { run: Run; top: number }) {
  const { name, cache_state, progress } = run;
  const { isSelected, colorOf, toggle } = useRuns();
  const selected = isSelected(name);
  return (
    <li
      className={styles.row}
      style={{ top, height: ROW_HEIGHT }}
      data-selected={selected}
      onPointerEnter={() => pointedOwner.set(name)}
      onPointerLeave={() => pointedOwner.set(undefined)}
    >
      <Checkbox aria-label={name} checked={selected} color={colorOf(name)} onChange={() => toggle(name)} />
      <div>
        <RunName name={name} swatch={false} />
        <Spacer />
        <BaselineBadge name={name} />
        <RunBadges run={name} />
        {cache_state === "CACHING" && <Spinner label="Being read" />}
        {cache_state === "NOT_IN_CACHE" && (
          <span className={styles.waiting} title="Waiting to be read">
            <Clock size={13} />
          </span>
        )}
      </div>
      <div>
        {cache_state === "CACHED" && <RunState run={run} />}
        <Spacer />
        <span className={styles.actions}>
          <RunActions name={name} />
          <ColorPicker name={name} />
        </span>
      </div>
      {run.state === "running" && progress !== null && (
        <span className={styles.progress} style={{ background: colorOf(name), scale: `${progress} 1` }} />
      )}
    </li>
  );
}

export function RunList() {
  const { ready, all, listed, selected, select, selectAll } = useRuns();
  const [filter, setFilter] = useUrlState("filter", text());
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: listed.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  return (
    <>
      <div className={styles.filter}>
        <SearchInput
          label="Filter runs"
          placeholder="Filter runs (regex)"
          value={filter}
          onChange={setFilter}
        />
      </div>
      <RunListNotes />
      <div className={styles.summary}>
        <h2>Runs</h2>
        <span>
          {formatCount(selected.length)} of {formatCount(all.length)}
        </span>
        <Spacer />
        <DistinctColors />
        <Button variant="ghost" small onClick={selectAll}>
          All
        </Button>
        <Button variant="ghost" small onClick={() => select([])}>
          None
        </Button>
      </div>
      <div ref={scroller} className={styles.scroller}>
        <ul aria-label="Runs" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => (
            <RunRow key={listed[index].name} run={listed[index]} top={start} />
          ))}
        </ul>
        {ready && filter && !listed.length && <p className={styles.none}>No run matches the filter.</p>}
        <NearMissesButton />
      </div>
    </>
  );
}
