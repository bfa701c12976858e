/** How tensors are shown, which part of them, and against which step. */
import { ChartColumn, Grid3x3, Table } from "lucide-react";
import { number, oneOf, text, useUrlState } from "@/state/url";
import type { TagProps } from "@/summaries/board";
import { StepSlider } from "@/summaries/StepSlider";
import { stepAt } from "@/summaries/steps";
import { SliceInput } from "@/tensor";
import { Segmented, Select } from "@/ui";
import styles from "./tensors.module.css";

const MODES = [
  { value: "heat", label: "Heat map", icon: Grid3x3 },
  { value: "table", label: "Table", icon: Table },
  { value: "histogram", label: "Histogram", icon: ChartColumn },
] as const;
const DIFFERENCES = [
  { value: "none", label: "Values" },
  { value: "previous", label: "Difference from the step before" },
  { value: "step", label: "Difference from a chosen step" },
] as const;

export const useMode = () => useUrlState("mode", oneOf("heat", "table", "histogram"));
export const useSlice = (tag: string) => useUrlState(`slice:${tag}`, text());
const useDifference = () => useUrlState("difference", oneOf("none", "previous", "step"));
const useChosenStep = () => useUrlState("against", number(-Infinity));

/** The step of this run to subtract from `step`: undefined for no difference, null if there is none before. */
export function useAgainst(steps: readonly number[], step: number): number | null | undefined {
  const [[difference], [chosen]] = [useDifference(), useChosenStep()];
  if (difference === "none") return undefined;
  if (difference === "step") return stepAt(steps, chosen);
  const before = stepAt(steps, step - 1);
  return before < step ? before : null;
}

export function DisplayControls() {
  const [mode, setMode] = useMode();
  const [difference, setDifference] = useDifference();
  return (
    <>
      <Segmented label="Show as" value={mode} options={MODES} onChange={setMode} />
      <Select label="Difference" value={difference} options={DIFFERENCES} onChange={setDifference} />
    </>
  );
}

export function TagControls({ tag, steps, large }: TagProps) {
  const [slice, setSlice] = useSlice(tag);
  const [chosen, setChosen] = useChosenStep();
  return (
    <>
      {useDifference()[0] === "step" && (
        <StepSlider
          label="Minus step"
          steps={steps}
          value={chosen}
          onChange={(step) => setChosen(step ?? steps[steps.length - 1])}
        />
      )}
      <div className={styles.controls}>
        <SliceInput value={slice} onChange={setSlice} />
        {large && <DisplayControls />}
      </div>
    </>
  );
}
