/** One run's tensor at one step. */
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { ApiError, type Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { formatCount } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import type { PanelProps } from "@/summaries/board";
import { useStep } from "@/summaries/steps";
import { formatShape, HeatMap, Statistics, TensorTable, ValueHistogram } from "@/tensor";
import { Badge, Button, ErrorState, QueryGate, Spacer } from "@/ui";
import { useAgainst, useMode, useSlice } from "./controls";
import styles from "./tensors.module.css";

/** A larger tensor is not read again each time any log grows, but only when its step may have been rewritten. */
const MAX_LIVE_ELEMENTS = 100_000;

export function TensorPanel({ run, tag, step, steps, replaced }: PanelProps) {
  const [live, setLive] = useState(true);
  const [slice, setSlice] = useSlice(tag);
  const query = useApi(
    "/tensors/slice",
    { run, tag, step, slice, against: useAgainst(steps, step) },
    { live, version: replaced },
  );
  const faultyStep = useApi("/tensors/first-nonfinite", { run, tag }).data?.step;
  const [, setStep] = useStep();
  const { data, error } = query;
  if (live && (data?.statistics?.count ?? 0) > MAX_LIVE_ELEMENTS) setLive(false);
  if (slice && error instanceof ApiError && ["bad_slice", "too_large"].includes(error.code)) {
    const action = <Button onClick={() => setSlice("")}>Clear the slice</Button>;
    return <ErrorState title="This slice does not fit" error={error} action={action} />;
  }
  return (
    <>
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
        <Spacer />
        {faultyStep != null && (
          <Button
            small
            variant="ghost"
            icon={TriangleAlert}
            className={styles.jump}
            onClick={() => setStep(faultyStep)}
          >
            First non-finite: step {formatCount(faultyStep)}
          </Button>
        )}
      </div>
      <QueryGate query={query}>{(tensor) => <Values tensor={tensor} run={run} tag={tag} />}</QueryGate>
    </>
  );
}

function Values({ tensor, run, tag }: { tensor: Schema<"TensorValues">; run: string; tag: string }) {
  const [mode] = useMode();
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
        <Cells label={label} cells={selection} />
      )}
      {statistics && (
        <div className={styles.statistics} title="Of the whole tensor, whatever the slice">
          <Statistics statistics={statistics} />
        </div>
      )}
    </>
  );
}
