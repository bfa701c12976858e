/** What a view tells the board about its kind of data. */
import type { ComponentType } from "react";
import type { Schema } from "@/api/client";

export interface TagProps {
  tag: string;
  /** The runs on show. */
  series: readonly Schema<"RunSteps">[];
  /** The steps of them all. */
  steps: readonly number[];
  /** In the dialog, and not in a card. */
  large: boolean;
}

export interface PanelProps {
  tag: string;
  run: string;
  /** This run's steps, and the one that the slider means for it. */
  steps: readonly number[];
  step: number;
  /** How many values later writes have replaced. */
  replaced: number;
  large: boolean;
}

export interface Board {
  kind: "image" | "audio" | "histogram" | "tensor" | "text" | "pr_curve";
  noun: string;
  /** The least size of one panel, in pixels. */
  width: number;
  height: number;
  /** Its panels draw all steps at once, so it has no slider. */
  allSteps?: boolean;
  /** Above a tag's panels. */
  Controls?: ComponentType<TagProps>;
  /** Give one of these: a panel for each run, or one for them all. */
  Panel?: ComponentType<PanelProps>;
  Combined?: ComponentType<TagProps>;
}

/** Panels side by side. */
export const MAX_PANELS = 12;
/** Runs in a combined panel, and in the dialog's list. */
export const MAX_RUNS = 200;
