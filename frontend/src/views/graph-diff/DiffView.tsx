/** Two graphs side by side, with what was added, removed and changed between them. */
import { ArrowLeftRight, GitCompareArrows } from "lucide-react";
import { useMemo } from "react";
import type { Answer } from "@/api/client";
import { useApi } from "@/api/useApi";
import { Gone } from "@/app/Gone";
import { GraphPicker, ShowMenu, titleOf } from "@/model-graph/controls";
import { GraphCanvas } from "@/model-graph/GraphCanvas";
import { Panel, Split } from "@/model-graph/Panel";
import { formatPlace, RESET, useUrlPlace } from "@/model-graph/place";
import type { GraphEntry } from "@/model-graph/types";
import { useExplorer } from "@/model-graph/useExplorer";
import { text, updateUrl, useUrlState } from "@/state/url";
import { Empty, Field, IconButton, QueryGate, Spacer, Toolbar } from "@/ui";
import { Changes } from "./Changes";

const BEFORE = "before_";
const AFTER = "after_";
const FRESH = { ...formatPlace(RESET, BEFORE), ...formatPlace(RESET, AFTER) };

export default function DiffView() {
  const [beforeId] = useUrlState("before", text());
  const [afterId] = useUrlState("after", text());
  return (
    <QueryGate query={useApi("/graphs")}>
      {({ graphs }) => {
        const isGone = (wanted: string) => wanted !== "" && !graphs.some(({ id }) => id === wanted);
        const gone = [isGone(beforeId) && "before", isGone(afterId) && "after"].filter(
          (side) => side !== false,
        );
        if (gone.length) {
          const title = gone[1]
            ? "The graphs of this diff no longer exist"
            : `The “${gone[0]}” graph of this diff no longer exists`;
          const leave = () =>
            updateUrl({ ...Object.fromEntries(gone.map((side) => [side, null])), ...FRESH });
          return <Gone what="graph" title={title} onLeave={graphs.length > 1 ? leave : undefined} />;
        }
        const before = graphs.find(({ id }) => id === beforeId) ?? graphs.find(({ id }) => id !== afterId);
        const others = graphs.filter((graph) => graph !== before);
        const after =
          graphs.find(({ id }) => id === afterId) ??
          others.find(({ format }) => format === before?.format) ??
          others.at(0);
        if (before && after) return <Pair key={`${before.id} ${after.id}`} {...{ before, after, graphs }} />;
        return (
          <Empty icon={GitCompareArrows} title="Nothing to compare">
            A diff needs two graphs. Put both files in one folder, and open that.
          </Empty>
        );
      }}
    </QueryGate>
  );
}

function Pair({ before, after, graphs }: { before: GraphEntry; after: GraphEntry; graphs: GraphEntry[] }) {
  const pair = { before: before.id, after: after.id };
  const diff = useApi("/graphs/diff", pair);
  const [leftPlace, moveLeft] = useUrlPlace(BEFORE, pair);
  const [rightPlace, moveRight] = useUrlPlace(AFTER, pair);
  // A node's partner is selected with it, whichever side or list it was chosen in.
  const partners = useMemo(() => partnersIn(diff.data), [diff.data]);
  const left = useExplorer(
    before.id,
    leftPlace,
    (changes) => {
      moveLeft(changes);
      if ("node" in changes) moveRight(right.towards(partners.after(changes.node)), true);
    },
    { after: after.id },
  );
  const right: typeof left = useExplorer(
    after.id,
    rightPlace,
    (changes) => {
      moveRight(changes);
      if ("node" in changes) moveLeft(left.towards(partners.before(changes.node)), true);
    },
    { before: before.id },
  );
  const choose = (ids: Partial<typeof pair>) => updateUrl({ ...pair, ...ids, ...FRESH });
  return (
    <>
      <Toolbar>
        <Field label="Before">
          <GraphPicker
            label="Before"
            graphs={graphs}
            value={before.id}
            onChange={(id) => choose({ before: id })}
          />
        </Field>
        <IconButton
          icon={ArrowLeftRight}
          label="Swap"
          onClick={() => choose({ before: after.id, after: before.id })}
        />
        <Field label="After">
          <GraphPicker
            label="After"
            graphs={graphs}
            value={after.id}
            onChange={(id) => choose({ after: id })}
          />
        </Field>
        <Spacer />
        <ShowMenu show={right.show} fold={rightPlace.fold} move={right.move} />
      </Toolbar>
      <Split>
        <Panel label="Differences">
          <QueryGate query={diff}>{(data) => <Changes diff={data} left={left} right={right} />}</QueryGate>
        </Panel>
        <GraphCanvas explorer={left} name={titleOf(before)} colouring="diff" />
        <GraphCanvas explorer={right} name={titleOf(after)} colouring="diff" />
      </Split>
    </>
  );
}

/** Each function takes a node's name on one side, and gives its name on the other if it is there too. */
function partnersIn(diff?: Answer<"/graphs/diff">) {
  const across = (pairs: [string, string][], alone: string[] = []) => {
    const names = new Map(pairs);
    return (name?: string) =>
      !diff || name === undefined || alone.includes(name) ? undefined : (names.get(name) ?? name);
  };
  const renamed = Object.entries(diff?.renamed ?? {});
  return {
    after: across(renamed, diff?.removed),
    before: across(
      renamed.map(([old, name]) => [name, old]),
      diff?.added,
    ),
  };
}
