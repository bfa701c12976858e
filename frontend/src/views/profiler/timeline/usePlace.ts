/** The place in the timeline, as the URL holds it. */
import { useMemo } from "react";
import { useSame } from "@/lib/hooks";
import type { Range } from "@/lib/numbers";
import { currentQuery, list, oneOf, optionalNumber, text, updateUrl, useUrlState } from "@/state/url";
import { type Trace, toNanosecond } from "../profile";
import type { Selection } from "./draw";
import { bounded, wholeTrace } from "./time";

function currentWindow(us: number): Range {
  const [from, to] = ["from", "to"].map((key) => optionalNumber().parse(currentQuery().getAll(key)));
  return bounded(from !== null && to !== null && from < to ? [from, to] : wholeTrace(us), us);
}

export function usePlace({ us }: Trace) {
  useUrlState("from", text());
  useUrlState("to", text());
  const [span] = useUrlState("span", optionalNumber());
  const [toggled] = useUrlState("fold", list());
  const [range] = useUrlState("range", text());
  const selection = useMemo((): Selection | undefined => {
    const [start, end, first, last] = range.split(",").map(Number);
    return start < end ? { time: [start, end], lanes: first <= last ? [first, last] : undefined } : undefined;
  }, [range]);
  const actions = useMemo(
    () => ({
      move(change: (window: Range) => Range) {
        const [from, to] = bounded(change(currentWindow(us)), us);
        updateUrl({ from, to });
      },
      reset: () => updateUrl({ from: null, to: null }),
      choose: (span?: number) => updateUrl({ span, range: null }),
      select: ({ time, lanes = [] as never }: Selection) =>
        updateUrl({ span: null, range: [...time.map(toNanosecond), ...lanes].join() }),
    }),
    [us],
  );
  return { window: useSame(currentWindow(us)), span, toggled, selection, ...actions };
}

export type Place = ReturnType<typeof usePlace>;

/** The spans to pick out: those of a table's row, or those that hold a text. */
export function useSought({ name: trace, groupings }: Trace) {
  const [search] = useUrlState("find", text());
  const [name] = useUrlState("name", text());
  const [of] = useUrlState("of", oneOf("name", ...groupings));
  const [detail] = useUrlState("detail", text());
  const group = of === "name" ? null : of;
  return useSame(name ? { trace, name, group, detail } : search.trim() ? { trace, search } : undefined);
}

export type Sought = NonNullable<ReturnType<typeof useSought>>;
