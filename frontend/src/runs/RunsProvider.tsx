/** Work out the selection and the colours once, from /trainings and the URL. */
import { type ReactNode, useMemo } from "react";
import { useApi } from "@/api/useApi";
import { useHiddenRuns } from "@/app/slots";
import { useSame } from "@/lib/hooks";
import { compareNames, nameSplitter } from "@/lib/names";
import { list, text, updateUrl, useUrlState } from "@/state/url";
import { ownColors } from "./colors";
import { EVERY_RUN, readSelection, writeSelection } from "./selection";
import { type Run, type Runs, RunsContext, runMatcher } from "./useRuns";

const UNKNOWN_COLOR = "#8b8f98";

/** A run that writes no more turns from running to stopped by the clock, with no change to the logs. */
const STATE_POLL_MS = 30_000;

function useNames(all: readonly Run[]): Pick<Runs, "resolve" | "labelOf" | "partsOf"> {
  // Compared by value, so that a run which merely grows does not have every chart painted again.
  const names = useSame(
    useMemo(() => all.map(({ name, label, folders }) => ({ name, label, folders })), [all]),
  );
  return useMemo(() => {
    const labels = new Map(names.map(({ name, label }) => [name, label]));
    const owners = new Map(names.flatMap(({ name, folders }) => folders.map((folder) => [folder, name])));
    const resolve = (name: string) => (labels.has(name) ? name : (owners.get(name) ?? name));
    const labelOf = (name: string) => labels.get(resolve(name)) ?? name;
    const split = nameSplitter(labels.values());
    return { resolve, labelOf, partsOf: (name) => split(labelOf(name)) };
  }, [names]);
}

function useColors(runs: readonly Run[], resolve: Runs["resolve"]): Pick<Runs, "colorOf" | "setColors"> {
  const [entries, setEntries] = useUrlState("color", list());
  const oldestFirst = useSame(
    useMemo(() => runs.toSorted((a, b) => a.started - b.started).map(({ name }) => name), [runs]),
  );
  const own = useMemo(() => ownColors(oldestFirst), [oldestFirst]);
  return useMemo(() => {
    const runOf = (entry: string) => resolve(entry.slice(0, -7));
    const picked = new Map(
      entries
        .filter((entry) => /:[0-9a-f]{6}$/.test(entry))
        .map((entry) => [runOf(entry), `#${entry.slice(-6)}`]),
    );
    return {
      colorOf: (name) => picked.get(resolve(name)) ?? own.get(resolve(name)) ?? UNKNOWN_COLOR,
      setColors(colors) {
        const others = entries.filter((entry) => !colors.has(runOf(entry)));
        setEntries([
          ...others,
          ...[...colors].flatMap(([name, color]) => (color ? `${name}:${color.slice(1)}` : [])),
        ]);
      },
    };
  }, [own, resolve, entries, setEntries]);
}

export function RunsProvider({ children }: { children: ReactNode }) {
  const leftOut = useHiddenRuns();
  const running = useApi("/trainings").data?.trainings.some(({ state }) => state === "running");
  const known = useApi("/trainings", {}, { everyMs: running ? STATE_POLL_MS : undefined }).data;
  const data = leftOut && known;
  const hidden = useSame(leftOut ?? []);
  const [filter] = useUrlState("filter", text());
  const [run] = useUrlState("run", list());
  const [hide] = useUrlState("hide", list());
  const [runs] = useUrlState("runs", text());

  const all = useMemo(() => data?.trainings.toSorted((a, b) => compareNames(a.label, b.label)) ?? [], [data]);
  const byName = useMemo(() => new Map(all.map((each) => [each.name, each])), [all]);
  const isTicked = useMemo(() => readSelection({ run, hide, runs }), [run, hide, runs]);
  const listed = useMemo(() => {
    const [matches, left] = [runMatcher(filter), new Set(hidden)];
    return all.filter((each) => !left.has(each.name) && matches(each));
  }, [all, hidden, filter]);
  const selected = useSame(
    useMemo(() => listed.filter(isTicked).map(({ name }) => name), [listed, isTicked]),
  );
  const names = useNames(all);
  const colors = useColors(all, names.resolve);
  const [pinned] = useUrlState("baseline", text());
  const baseline = byName.get(names.resolve(pinned))?.name;

  const ready = data !== undefined;
  const open = !run.length && !runs;
  const untouched = leftOut !== undefined && open && !hide.length && !filter && !hidden.length;
  const value = useMemo((): Runs => {
    const shown = new Set(selected);
    return {
      ...names,
      ...colors,
      baseline,
      toggleBaseline: (name) => updateUrl({ baseline: name === baseline ? null : name }),
      ready,
      all,
      listed,
      selected,
      byName,
      isSelected: (name) => shown.has(name),
      param: untouched || (ready && selected.length === all.length) ? undefined : selected,
      select(wanted) {
        const chosen = new Set(wanted);
        const keepFilter = filter && all.filter(({ name }) => chosen.has(name)).every(runMatcher(filter));
        updateUrl({ ...writeSelection(all, chosen, false), filter: keepFilter ? filter : null });
      },
      selectAll: () => updateUrl(EVERY_RUN),
      toggle(name) {
        const chosen = new Set(all.filter(isTicked).map((each) => each.name));
        if (!chosen.delete(name)) chosen.add(name);
        updateUrl(writeSelection(all, chosen, open));
      },
    };
  }, [names, colors, baseline, ready, all, byName, listed, selected, untouched, filter, isTicked, open]);

  return <RunsContext value={value}>{children}</RunsContext>;
}
