/** The run under the pointer, which the table and the plots all emphasise. */
import { createStore } from "@/lib/store";

export const pointedRun = createStore<string | undefined>(undefined);
