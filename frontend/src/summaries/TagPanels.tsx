/** One tag's runs side by side, under one step slider. */
import { useMemo } from "react";
import { useApi } from "@/api/useApi";
import { formatCount } from "@/lib/format";
import { compareNames } from "@/lib/names";
import { RunName } from "@/runs/RunName";
import { useRuns } from "@/runs/useRuns";
import { Badge, Button, Empty, ErrorBoundary, Spacer } from "@/ui";
import type { Board, TagProps } from "./board";
import { StepSlider } from "./StepSlider";
import { stepAt, unionOf, useAllWrites, useStep } from "./steps";
import styles from "./summaries.module.css";

export function useRunSteps({ kind }: Board, tag: string, maxRuns: number) {
  const [all_writes] = useAllWrites();
  return useApi("/steps", { tag, kind, run: useRuns().param, max_runs: maxRuns, all_writes });
}

interface TagPanelsProps extends Omit<TagProps, "steps"> {
  board: Board;
  columns: number;
}

export function TagPanels({ board, columns, series: all, tag, large }: TagPanelsProps) {
  const { Controls, Panel, Combined } = board;
  const [wanted, setStep] = useStep();
  const series = useMemo(
    () => all.filter((each) => each.steps.length).sort((a, b) => compareNames(a.run, b.run)),
    [all],
  );
  const steps = useMemo(() => unionOf(series.map((each) => each.steps)), [series]);
  if (!steps.length)
    return <Empty title={`No ${board.noun}`}>The selected runs have none under this tag.</Empty>;

  const props = { tag, series, steps, large };
  const caption = [series[0].display_name, series[0].description]
    .filter((text) => text && text !== tag)
    .join(": ");
  const grid = {
    gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
    gridAutoRows: `minmax(${board.height}px, 1fr)`,
  };
  return (
    <>
      {caption && (
        <p className={styles.caption} title={caption}>
          {caption}
        </p>
      )}
      {!board.allSteps && <StepSlider label="Step" steps={steps} value={wanted} onChange={setStep} />}
      {Controls && <Controls {...props} />}
      {Combined && <Combined {...props} />}
      {Panel && (
        <div className={styles.panels} style={grid}>
          {series.map(({ run, steps: own, replaced, in_other_lines: others }) => {
            const step = stepAt(own, wanted);
            return (
              <section key={run} aria-label={run} className={styles.panel}>
                <header>
                  <RunName name={run} />
                  <Spacer />
                  {replaced + others > 0 && <SetAside {...{ replaced, others }} />}
                  {!board.allSteps && step !== stepAt(steps, wanted) && (
                    <Badge title="This run logged nothing at the slider's step.">
                      step {formatCount(step)}
                    </Badge>
                  )}
                </header>
                <ErrorBoundary>
                  <Panel {...{ tag, run, step, replaced, large }} steps={own} />
                </ErrorBoundary>
              </section>
            );
          })}
        </div>
      )}
    </>
  );
}

function SetAside({ replaced, others }: { replaced: number; others: number }) {
  const [shown, setShown] = useAllWrites();
  const counts = [
    replaced && `${formatCount(replaced)} replaced`,
    others && `${formatCount(others)} of other jobs`,
  ];
  return (
    <Button
      small
      variant="ghost"
      pressed={shown}
      title="A resume replaced these, or an earlier job or another rank logged them. Press to show them too."
      onClick={() => setShown(!shown)}
    >
      {counts.filter(Boolean).join(", ")}
    </Button>
  );
}

export function NothingToShow() {
  return <Empty title="Nothing to show">This step is empty, or a warning says why it cannot be read.</Empty>;
}
