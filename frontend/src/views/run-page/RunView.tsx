/** One run's own page: all that it holds, at a glance. */

import { Columns2 } from "lucide-react";
import type { Answer } from "@/api/client";
import { useApi } from "@/api/useApi";
import { openView } from "@/app/ViewLink";
import { formatBytes, formatTime, plural } from "@/lib/format";
import { NotesEditor } from "@/notes/NotesEditor";
import { isTraining, StateIcon, stateText } from "@/runs/RunState";
import { useRuns } from "@/runs/useRuns";
import { text, useUrlState } from "@/state/url";
import {
  Badge,
  Button,
  Card,
  Empty,
  ErrorState,
  Loading,
  ScrollArea,
  Spacer,
  Spinner,
  Swatch,
  Toolbar,
} from "@/ui";
import { FindingList } from "@/views/findings/FindingList";
import { useFindings } from "@/views/findings/useFindings";
import { ProfilesCard } from "@/views/profiler/ProfilesCard";
import { FilesCard, SettingsCards, WarningsCard } from "./FactCards";
import { KindCards } from "./KindCards";
import { PipelineCard } from "./PipelineCard";
import styles from "./run.module.css";
import { RenameButton, Sentence, TrainingCard } from "./TrainingCard";
import { TrackedCards } from "./tracked/TrackedCards";
import { WritersCard } from "./tracked/WritersCard";

const STATE_TONES = { running: "accent", finished: "success", failed: "danger", stopped: "neutral" } as const;
const STATE_CHECK_MS = 30_000;

export default function RunView() {
  const [name] = useUrlState("name", text());
  const options = { enabled: !!name, keepPrevious: false };
  const overview = useApi("/run", { run: name }, options);
  const details = useApi("/training", { run: name }, { ...options, everyMs: STATE_CHECK_MS });
  const error = overview.error ?? details.error;
  if (!name) return <Empty title="No run chosen">Click a run’s name in any view to open its page.</Empty>;
  if (error && (!overview.data || !details.data || ("code" in error && error.code === "unknown_run")))
    return <ErrorState error={error} />;
  if (!overview.data || !details.data) return <Loading />;
  return <Overview key={name} overview={overview.data} details={details.data} />;
}

function Overview({ overview, details }: { overview: Answer<"/run">; details: Answer<"/training"> }) {
  const { run, points, kinds, lineage, files, warnings } = overview;
  const { training, evidence, sources } = details;
  const { colorOf, all } = useRuns();
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const trained = isTraining(training);
  return (
    <>
      <Toolbar>
        <h1 className={styles.name}>
          <Swatch color={colorOf(run.name)} />
          {training.label}
        </h1>
        <RenameButton training={training} />
        {trained && <Badge tone={STATE_TONES[training.state]}>{stateText(training)}</Badge>}
        {[...new Set(sources.flatMap(({ writers }) => writers))].map((writer) => (
          <Badge key={writer}>{writer}</Badge>
        ))}
        {run.state !== "CACHED" && <Spinner label="Reading this run" />}
        <Spacer />
        <span className={styles.muted}>
          {plural(points, "point")} · {formatBytes(bytes)} · last written {formatTime(training.updated)}
        </span>
        {training.last_step !== null && all.length > 1 && (
          <Button small icon={Columns2} onClick={() => openView("compare", { b: training.name })}>
            Compare
          </Button>
        )}
      </Toolbar>
      <ScrollArea>
        <div className={styles.page}>
          <div className={styles.column}>
            <WarningsCard warnings={warnings} />
            {trained && (
              <p className={styles.evidence}>
                <StateIcon run={training} />
                <span>
                  <Sentence>{evidence}</Sentence>
                </span>
              </p>
            )}
            <FindingsCard run={run.name} />
            <div className={styles.kinds}>
              <KindCards run={run.name} kinds={kinds} />
            </div>
            {lineage?.pipeline && <PipelineCard run={run.name} />}
            <TrackedCards run={run.name} />
            <ProfilesCard run={run.name} />
            <TrainingCard details={details} />
            <FilesCard files={files} />
          </div>
          <div className={styles.column}>
            <SettingsCards overview={overview} />
            <WritersCard run={run.name} />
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
