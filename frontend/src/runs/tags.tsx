/** The tags of the selected runs, and the search that all views share. */

import { ListChecks, SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useStatus } from "@/api/status";
import { useApi } from "@/api/useApi";
import { compareNames, matcher } from "@/lib/names";
import { text, updateUrl, useUrlState } from "@/state/url";
import { Button, Empty, ErrorState, Loading, SearchInput } from "@/ui";
import { HALF } from "./resolveTag";
import { useRuns } from "./useRuns";

/** What the user typed holds in every view. A link to one tag (`only_tag`) narrows only the view that it leads to. */
export function useTagSearch(): [string, (search: string) => void] {
  const [typed] = useUrlState("tags", text());
  const [only] = useUrlState("only_tag", text());
  const exact = only && `^${only.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
  return [exact || typed, (search) => updateUrl({ tags: search || null, only_tag: null })];
}

export interface Tags {
  /** Undefined until the server has answered. */
  all: readonly string[] | undefined;
  matching: readonly string[];
  error: Error | null;
}

export function useTags(kind: string): Tags {
  const { data, error } = useApi("/tags", { run: useRuns().param });
  const [search] = useTagSearch();
  const all = useMemo(
    () => data?.tags.flatMap((each) => (each.kind === kind ? each.tag : [])).sort(compareNames),
    [data, kind],
  );
  const matching = useMemo(() => {
    const matches = matcher(search);
    const found = all?.filter(matches) ?? [];
    return found.length || !all ? found : all.filter((tag) => matches(tag.replace(HALF, "")));
  }, [all, search]);
  return { all, matching, error };
}

export function TagSearch() {
  const [search, setSearch] = useTagSearch();
  return (
    <SearchInput label="Search tags" placeholder="Search tags (regex)" value={search} onChange={setSearch} />
  );
}

/** Show the children when there are tags to show, and otherwise say why there are none. */
export function TagGate({ tags, noun, children }: { tags: Tags; noun: string; children: ReactNode }) {
  const { ready, selected, selectAll } = useRuns();
  const [search, setSearch] = useTagSearch();
  if (ready && !selected.length) {
    return (
      <Empty
        icon={ListChecks}
        title="No runs selected"
        action={<Button onClick={selectAll}>Select all</Button>}
      >
        Tick some runs in the list to see their {noun}.
      </Empty>
    );
  }
  if (!tags.all) return tags.error ? <ErrorState error={tags.error} /> : <Loading />;
  if (!tags.all.length) return <NoTags noun={noun} />;
  if (tags.matching.length) return children;
  return (
    <Empty
      icon={SearchX}
      title="No tag matches"
      action={<Button onClick={() => setSearch("")}>Clear search</Button>}
    >
      No tag of the selected runs matches “{search}”.
    </Empty>
  );
}

function NoTags({ noun }: { noun: string }) {
  if (useStatus()?.loading) return <Loading label="Reading runs…" />;
  return <Empty title={`No ${noun}`}>The selected runs have logged no {noun}.</Empty>;
}
