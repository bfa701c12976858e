/** A card for each kind of data in a run, leading to its view. */

import { CircleHelp } from "lucide-react";
import type { Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { allViews, findView } from "@/app/registry";
import { ViewLink } from "@/app/ViewLink";
import type { View } from "@/app/view";
import { digitsFor, formatCount, formatNumber, plural } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import type { UrlChanges } from "@/state/url";
import { Badge, Card } from "@/ui";
import styles from "./run.module.css";

type Kind = Schema<"KindOverview">;

interface Row {
  name: string;
  note?: string;
  value?: string;
  params?: UrlChanges;
}

/** Clears whatever else could keep the run out of the view. */
const only = (run: string) => ({
  run,
  hide: null,
  runs: null,
  filter: null,
  where: null,
  brush: null,
  tags: null,
});

function rowsOf({ tags }: Kind): Row[] {
  return tags.map(({ tag, steps, last_value }) => ({
    name: tag || "(no tag)",
    note: steps == null ? undefined : plural(steps, "step"),
    value: last_value == null ? undefined : formatNumber(last_value, digitsFor([Number(last_value)])),
    params: { only_tag: tag || null },
  }));
}

export function KindCards({ run, kinds }: { run: string; kinds: readonly Kind[] }) {
  const graphs = findView("graphs");
  const card = (kind: Kind, view?: View) => (
    <KindCard
      key={kind.kind}
      run={run}
      view={view}
      title={view?.title ?? kind.kind}
      count={kind.count}
      rows={rowsOf(kind)}
    />
  );
  const viewOf = ({ kind }: Kind) => allViews().find((view) => view.kinds?.includes(kind));
  return (
    <>
      {allViews().flatMap((view) => {
        // Hyperparameters have a card of their own.
        const held = kinds.filter((kind) => kind.kind !== "hparams" && viewOf(kind) === view);
        if (view === graphs) return held.length ? <GraphCard key={view.id} run={run} view={view} /> : [];
        return held.map((kind) => card(kind, view));
      })}
      {kinds.filter(({ known }) => !known).map((kind) => card(kind))}
    </>
  );
}

function GraphCard({ run, view }: { run: string; view: View }) {
  const graphs =
    useApi("/graphs", { run: useRuns().byName.get(run)?.folders ?? [] }, { keepPrevious: false }).data
      ?.graphs ?? [];
  const rows = graphs.map(({ id, name, format_title }) => ({
    name,
    note: format_title,
    params: { graph: id },
  }));
  if (!rows.length) return null;
  return <KindCard run={run} view={view} title={view.title} count={rows.length} rows={rows} />;
}

interface KindCardProps {
  run: string;
  /** None for a kind that MindView does not know. */
  view?: View;
  title: string;
  count: number;
  rows: Row[];
}

function KindCard({ run, view, title, count, rows }: KindCardProps) {
  const Icon = view?.icon ?? CircleHelp;
  const link = (text: string, params?: UrlChanges) =>
    view ? (
      <ViewLink view={view.id} params={{ ...only(run), ...rows[0]?.params, only_tag: null, ...params }}>
        {text}
      </ViewLink>
    ) : (
      text
    );
  return (
    <Card
      aria-label={title}
      title={
        <span className={styles.title}>
          <Icon size={15} />
          {link(title)}
        </span>
      }
      badges={<Badge>{formatCount(count)}</Badge>}
    >
      {!view && <p className={styles.muted}>MindView has no view for this kind of data.</p>}
      <ul className={styles.tags}>
        {rows.map(({ name, note, value, params }) => (
          <li key={name}>
            <span title={name}>{link(name, params)}</span>
            <small>{note}</small>
            {value && <b title="The last value">{value}</b>}
          </li>
        ))}
        {count > rows.length && (
          <li className={styles.muted}>{link(`and ${formatCount(count - rows.length)} more`)}</li>
        )}
      </ul>
    </Card>
  );
}
