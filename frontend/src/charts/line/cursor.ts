/** What the user points at, which all charts show. */
import { createStore } from "@/lib/store";

export interface Cursor {
  /** The id of the chart that it is in. */
  chart: string;
  xLabel: string;
  x: number;
  /** In that chart's pixels. */
  top: number;
}

export const cursor = createStore<Cursor | undefined>(undefined);

/** The run or group under the pointer in a list. */
export const pointedOwner = createStore<string | undefined>(undefined);
