/** A MindSpore run's dataset pipeline, drawn by the graph view. */

import { lazy, Suspense } from "react";
import { useApi } from "@/api/useApi";
import { useRuns } from "@/runs/useRuns";
import { Card, Loading, QueryGate } from "@/ui";
import styles from "./run.module.css";

const EmbeddedGraph = lazy(() => import("@/model-graph/EmbeddedGraph"));

export function PipelineCard({ run }: { run: string }) {
  const query = useApi("/graphs", { run: useRuns().byName.get(run)?.folders ?? [] }, { keepPrevious: false });
  return (
    <Card aria-label="Data pipeline" className={styles.pipeline} flush>
      <QueryGate query={query}>
        {({ graphs }) => {
          const graph = graphs.find(({ format }) => format === "dataset");
          return <Suspense fallback={<Loading />}>{graph && <EmbeddedGraph graph={graph} />}</Suspense>;
        }}
      </QueryGate>
    </Card>
  );
}
