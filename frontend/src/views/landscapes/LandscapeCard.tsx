/** One run's landscape over one interval. */
import { Download } from "lucide-react";
import { lazy, Suspense, useMemo, useRef } from "react";
import type { Schema } from "@/api/client";
import { useApi } from "@/api/useApi";
import { PointerCanvas, saveCanvas } from "@/charts/PointerCanvas";
import { formatNumber, plural } from "@/lib/format";
import { RunName } from "@/runs/RunName";
import { Badge, Card, ErrorBoundary, IconButton, Loading, QueryGate } from "@/ui";
import { flatPicture } from "./flat";
import styles from "./landscapes.module.css";
import type { Look } from "./look";
import { type Surface, terrainOf } from "./terrain";

const Surface3D = lazy(() => import("./Surface3D"));

export type Landscape = Schema<"LandscapeSummary">;

export function intervalOf({ interval, unit }: Landscape): string {
  return interval ? `${unit === "step" ? "Steps" : "Epochs"} ${interval.join("–")}` : "Final surface";
}

export function LandscapeCard({ landscape, look }: { landscape: Landscape; look: Look }) {
  const { run, tag } = landscape;
  const query = useApi("/landscapes/surface", { run, tag });
  const card = useRef<HTMLElement>(null);
  const save = () => saveCanvas(card.current, `${run} ${tag}.png`);
  return (
    <Card
      ref={card}
      flush
      title={intervalOf(landscape)}
      badges={<RunName name={run} />}
      actions={<IconButton icon={Download} label="Save as PNG" onClick={save} />}
    >
      <QueryGate query={query}>
        {(surface) => <Picture surface={surface} look={look} label={`${tag} of ${run}`} />}
      </QueryGate>
    </Card>
  );
}

function Picture({ surface, look, label }: { surface: Surface; look: Look; label: string }) {
  const { mode, bands, log, showPath } = look;
  const terrain = useMemo(() => terrainOf(surface, { log, showPath }), [surface, log, showPath]);
  const flat = useMemo(
    () => mode !== "3d" && flatPicture(terrain, mode === "contour" ? bands : undefined),
    [terrain, mode, bands],
  );
  const notFinite = terrain.grid.filter(({ loss }) => !Number.isFinite(loss)).length;
  return (
    <>
      {flat ? (
        <PointerCanvas label={label} draw={flat} />
      ) : (
        <ErrorBoundary>
          <Suspense fallback={<Loading />}>
            <Surface3D terrain={terrain} label={label} />
          </Suspense>
        </ErrorBoundary>
      )}
      <footer className={styles.facts}>
        {terrain.convergence.map(({ x, y, loss }) => (
          <span
            key="point"
            className={styles.convergence}
            title={`x ${formatNumber(x)}, y ${formatNumber(y)}`}
          >
            Convergence point: loss {formatNumber(loss, 4)}
          </span>
        ))}
        <span>
          {surface.decomposition} directions, {terrain.xs.length} × {terrain.ys.length}
        </span>
        {notFinite > 0 && <Badge tone="warning">{plural(notFinite, "loss", "losses")} not finite</Badge>}
        {log && !terrain.logarithmic && <Badge tone="warning">Linear, as a loss is not above 0</Badge>}
      </footer>
    </>
  );
}
