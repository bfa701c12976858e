/** One run's own page: all that it holds, at a glance. */
import type { Answer } from "@/api/client";
import { useApi } from "@/api/useApi";
import { formatBytes, formatTime, plural } from "@/lib/format";
import { NotesEditor } from "@/notes/NotesEditor";
import { useRuns } from "@/runs/useRuns";
import { text, useUrlState } from "@/state/url";
import { Badge, Card, Empty, ErrorState, Loading, ScrollArea, Spacer, Spinner, Swatch, Toolbar } from "@/ui";
import { FindingList } from "@/views/findings/FindingList";
import { useFindings } from "@/views/findings/useFindings";
import { FilesCard, SettingsCards, WarningsCard } from "./FactCards";
import { KindCards } from "./KindCards";
import { PipelineCard } from "./PipelineCard";
import styles from "./run.module.css";
import { TrackedCards } from "./tracked/TrackedCards";

const FORMATS: Record<string, string> = {
  tensorboard: "TensorBoard",
  mindspore: "MindSpore",
  graph: "Model file",
};
const STATUS_TONES: Record<string, "success" | "danger"> = { success: "success", failure: "danger" };

export default function RunView() {
  const [name] = useUrlState("name", text());
  const { data, error } = useApi("/run", { run: name }, { enabled: !!name, keepPrevious: false });
  if (!name) return <Empty title="No run chosen">Click a run’s name in any view to open its page.</Empty>;
  if (error && (!data || ("code" in error && error.code === "unknown_run")))
    return <ErrorState error={error} />;
  return data ? <Overview key={name} overview={data} /> : <Loading />;
}

function Overview({ overview }: { overview: Answer<"/run"> }) {
  const { run, status, points, kinds, lineage, files, warnings } = overview;
  const { colorOf } = useRuns();
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return (
    <>
      <Toolbar>
        <h1 className={styles.name}>
          <Swatch color={colorOf(run.name)} />
          {run.name}
        </h1>
        <Badge>{FORMATS[run.format] ?? run.format}</Badge>
        {status && <Badge tone={STATUS_TONES[status] ?? "accent"}>Session: {status}</Badge>}
        {run.state !== "CACHED" && <Spinner label="Reading this run" />}
        <Spacer />
        <span className={styles.muted}>
          {plural(points, "point")} · {formatBytes(bytes)} · last written {formatTime(run.updated)}
        </span>
      </Toolbar>
      <ScrollArea>
        <div className={styles.page}>
          <div className={styles.column}>
            <WarningsCard warnings={warnings} />
            <FindingsCard run={run.name} />
            <div className={styles.kinds}>
              <KindCards run={run.name} kinds={kinds} />
            </div>
            {lineage?.pipeline && <PipelineCard run={run.name} />}
            <TrackedCards run={run.name} />
            <FilesCard files={files} />
          </div>
          <div className={styles.column}>
            <SettingsCards overview={overview} />
            <Card aria-label="Notes" title="Notes">
              <NotesEditor run={run.name} />
            </Card>
          </div>
        </div>
      </ScrollArea>
    </>
  );
}

function FindingsCard({ run }: { run: string }) {
  const findings = useFindings([run], { eager: true }).data?.findings;
  if (!findings?.length) return null;
  return (
    <Card aria-label="Findings" title="Findings" flush>
      <FindingList findings={findings} />
    </Card>
  );
}
