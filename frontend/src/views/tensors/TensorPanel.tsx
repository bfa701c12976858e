/** One run's tensor at one step. */

import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { ApiError, type Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { formatCount, plural } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { text, updateUrl, useUrlState } from "@/state/url";
import type { PanelProps } from "@/summaries/board";
import { Current } from "@/summaries/Current";
import { useAllWrites } from "@/summaries/steps";
import { formatShape, HeatMap, Statistics, TensorTable, ValueHistogram } from "@/tensor";
import { Badge, Button, Empty, ErrorState, QueryGate, Spacer } from "@/ui";
import { useAgainst, useMode, useSlice } from "./controls";
import styles from "./tensors.module.css";

/** A larger tensor is not read again each time any log grows, but only when its step may have been rewritten. */
const MAX_LIVE_ELEMENTS = 100_000;

export function TensorPanel({ run, tag, step, steps, replaced }: PanelProps) {
  const [live, setLive] = useState(true);
  const [slice, setSlice] = useSlice(tag);
  const [all_writes] = useAllWrites();
  const against = useAgainst(steps, step);
  const query = useApi(
    "/tensors/slice",
    { run, tag, step, slice, against, all_writes },
    { live, version: replaced },
  );
  const fault = useApi("/tensors/first-nonfinite", { run, tag, all_writes }).data;
  const writes = steps.filter((each) => each === step).length;
  const { data, error } = query;
  if (live && (data?.statistics?.count ?? 0) > MAX_LIVE_ELEMENTS) setLive(false);
  if (slice && error instanceof ApiError && ["bad_slice", "too_large"].includes(error.code)) {
    const action = <Button onClick={() => setSlice("")}>Clear the slice</Button>;
    return <ErrorState title="This slice does not fit" error={error} action={action} />;
  }
  if (against === null) {
    return <Empty title="No step before this one">This is the first step, so it has no difference.</Empty>;
  }
  return (
    <Current stale={query.isPlaceholderData}>
      <div className={styles.facts}>
        {data && (
          <>
            <Badge>{data.dtype}</Badge>
            {formatShape(data.shape)}
            {data.selection.slice && (
              <Button
                small
                variant="ghost"
                title="Edit this slice"
                onClick={() => setSlice(data.selection.slice)}
              >
                <code>[{data.selection.slice.replace(/^\[|\]$/g, "")}]</code>
              </Button>
            )}
            {data.against !== null && <Badge tone="accent">minus step {formatCount(data.against)}</Badge>}
          </>
        )}
        {writes > 1 && <Badge tone="warning">last of {plural(writes, "write")} at this step</Badge>}
        <Spacer />
        {fault?.step != null && (
          <Button
            small
            variant="ghost"
            icon={TriangleAlert}
            className={styles.jump}
            onClick={() =>
              updateUrl({
                step: fault.step,
                mode: "table",
                difference: null,
                [`slice:${tag}`]: fault.slice,
                [`cell:${tag}`]: fault.index?.join(),
              })
            }
          >
            First non-finite: step {formatCount(fault.step)}
          </Button>
        )}
      </div>
      <QueryGate query={query}>{(tensor) => <Values tensor={tensor} run={run} tag={tag} />}</QueryGate>
    </Current>
  );
}

function Values({ tensor, run, tag }: { tensor: Schema<"TensorValues">; run: string; tag: string }) {
  const [mode] = useMode();
  const [cell] = useUrlState(`cell:${tag}`, text());
  const color = useRuns().colorOf(run);
  const { statistics, histogram, selection } = tensor;
  const label = `${tag} at step ${tensor.step}`;
  // Strings have no statistics, and only a table can show them.
  const Cells = mode === "heat" && statistics ? HeatMap : TensorTable;
  return (
    <>
      {mode === "histogram" && statistics ? (
        <ValueHistogram {...{ label, histogram, color }} />
      ) : (
        <Cells label={label} cells={selection} marked={cell ? cell.split(",").map(Number) : undefined} />
      )}
      {statistics && (
        <div className={styles.statistics} title="Of the whole tensor, whatever the slice">
          <Statistics statistics={statistics} />
        </div>
      )}
    </>
  );
}
