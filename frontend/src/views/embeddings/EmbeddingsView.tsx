/** Choose an embedding of the selected runs, and show it. */

import { FileLock } from "lucide-react";
import type { Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { Gone } from "@/app/Gone";
import { matcher } from "@/lib/names";
import { TagGate, TagSearch, useTagSearch } from "@/runs/tags";
import { useRuns } from "@/runs/useRuns";
import { oneOf, text, updateUrl, useUrlState } from "@/state/url";
import { Empty, Field, QueryGate, Segmented, Select, Toolbar } from "@/ui";
import styles from "./embeddings.module.css";
import { Projector } from "./Projector";

type Summary = Schema<"EmbeddingSummary">;

const MODES = [
  { value: "2d", label: "2D" },
  { value: "3d", label: "3D" },
] as const;

export default function EmbeddingsView() {
  const { data, error } = useApi("/embeddings", { run: useRuns().param });
  const [search] = useTagSearch();
  const [run] = useUrlState("of", text());
  const [name] = useUrlState("embedding", text());
  const [mode] = useUrlState("mode", oneOf("2d", "3d"));

  const matches = matcher(search);
  const matching = data?.embeddings.filter((each) => matches(each.name)) ?? [];
  const readable = (among: Summary[]) => among.find((each) => !each.problem) ?? among.at(0);
  const shownRun = (matching.find((each) => each.run === run) ?? readable(matching))?.run;
  const ofRun = matching.filter((each) => each.run === shownRun);
  const current = ofRun.find((each) => each.name === name) ?? readable(ofRun);
  const linked = (each: Summary) => (!run || each.run === run) && (!name || each.name === name);
  const gone = (run || name) && data && !data.embeddings.some(linked);
  const names = (among?: Summary[]) => among?.map((each) => each.name);

  return (
    <>
      <Toolbar>
        <TagSearch />
        {current && (
          <>
            <Field label="Run">
              <Select
                label="Run"
                value={current.run}
                options={[...new Set(matching.map((each) => each.run))]}
                onChange={(of) =>
                  updateUrl({
                    of,
                    embedding: matching.some((each) => each.run === of && each.name === name) ? name : null,
                    point: null,
                    camera: null,
                  })
                }
              />
            </Field>
            <Field label="Embedding">
              <Select
                label="Embedding"
                value={current.name}
                options={names(ofRun) ?? []}
                onChange={(embedding) => updateUrl({ of: current.run, embedding })}
              />
            </Field>
            <Field label="PCA">
              <Segmented
                label="Dimensions"
                value={mode}
                options={MODES}
                onChange={(next) => updateUrl({ mode: next === "2d" ? null : next, camera: null })}
              />
            </Field>
          </>
        )}
      </Toolbar>
      {data?.unreadable.map((problem) => (
        <p key={problem.run} role="status" className={styles.warning}>
          {problem.run}: {problem.message}
        </p>
      ))}
      <TagGate
        tags={{ all: names(data?.embeddings), matching: names(matching) ?? [], error }}
        noun="embeddings"
      >
        {gone ? (
          <Gone what="embedding" onLeave={() => updateUrl({ of: null, embedding: null, point: null })} />
        ) : current?.problem ? (
          <Empty icon={FileLock} title="This embedding cannot be shown">
            {current.problem}
          </Empty>
        ) : (
          current && <Loaded summary={current} solid={mode === "3d"} />
        )}
      </TagGate>
    </>
  );
}

function Loaded({ summary: { run, name, version }, solid }: { summary: Summary; solid: boolean }) {
  // The answer is large, so it is fetched again only when `version` says that its files have changed.
  const which = { run, name, version };
  const query = useApi("/embeddings/projection", which, { live: false, keepPrevious: false });
  return (
    <QueryGate query={query}>
      {(embedding) => <Projector which={which} embedding={embedding} solid={solid} />}
    </QueryGate>
  );
}
