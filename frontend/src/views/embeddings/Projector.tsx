/** One embedding: its points, beside a panel to colour and search them and to list their neighbours. */
import { Download, X } from "lucide-react";
import { useMemo, useRef } from "react";
import { useApi } from "@/api/useApi";
import { type Draw, PointerCanvas, saveCanvas } from "@/charts/PointerCanvas";
import { plural } from "@/lib/format";
import { useDebounced } from "@/lib/hooks";
import { CameraButtons } from "@/orbit/CameraButtons";
import { FROM_ABOVE, OBLIQUE } from "@/orbit/camera";
import { useCamera } from "@/orbit/useCamera";
import { flag, list, oneOf, optionalNumber, text, updateUrl, useUrlState } from "@/state/url";
import { Field, IconButton, QueryGate, SearchInput, Segmented, Select, Spacer, Switch } from "@/ui";
import { cloudOf, drawCloud } from "./cloud";
import styles from "./embeddings.module.css";
import { classColumn, coloringOf, type Embedding, search } from "./labels";
import { Legend, PointFacts, PointList } from "./points";
import { useSheet } from "./useSheet";

const NO_COLOR = "(none)";
const METRICS = [
  { value: "cosine", label: "Cosine" },
  { value: "euclidean", label: "Euclidean" },
] as const;

interface ProjectorProps {
  which: { run: string; name: string; version: string };
  embedding: Embedding;
  solid: boolean;
}

/** The columns that name and colour the points, as the URL has them. */
function useLabels({ columns, shape: [count] }: Embedding) {
  const [labelName, setLabelName] = useUrlState("label", text());
  const [colorName] = useUrlState("by", text());
  const labelColumn = columns.find(({ name }) => name === labelName) ?? columns.at(0);
  const colorColumn = useMemo(
    () =>
      colorName === NO_COLOR
        ? undefined
        : (columns.find(({ name }) => name === colorName) ?? classColumn(columns)),
    [columns, colorName],
  );
  const labels = useMemo(
    () => labelColumn?.values ?? Array.from({ length: count }, (_, index) => `${index}`),
    [labelColumn, count],
  );
  const coloring = useMemo(() => coloringOf(colorColumn, count), [colorColumn, count]);
  return { labels, labelColumn, setLabelName, coloring, colorColumn };
}

export function Projector({ which, embedding, solid }: ProjectorProps) {
  const { columns, shape } = embedding;
  const { labels, labelColumn, setLabelName, coloring, colorColumn } = useLabels(embedding);
  const [typed, setTyped] = useUrlState("q", text());
  const [only] = useUrlState("only", list());
  const [point, select] = useUrlState("point", optionalNumber());
  const [metric, setMetric] = useUrlState("metric", oneOf("cosine", "euclidean"));
  const [thumbnails, setThumbnails] = useUrlState("thumbnails", flag(true));
  const selected = point !== null && point in labels ? point : null;
  const loaded = useSheet(embedding.sprite);
  const sheet = loaded === "broken" ? undefined : loaded;

  const pattern = useDebounced(typed);
  const matches = useMemo(() => (pattern ? search(labels, pattern) : undefined), [labels, pattern]);
  const neighbours = useApi(
    "/embeddings/neighbours",
    { ...which, index: selected ?? 0, metric },
    { enabled: selected !== null, live: false, keepPrevious: false },
  );
  const near = neighbours.data?.indices;
  const highlighted = useMemo(() => {
    if (selected !== null) return [selected, ...(near ?? [])];
    const members = colorColumn?.values.flatMap((value, index) => (only.includes(value) ? index : []));
    return matches ?? (members?.length ? members : undefined);
  }, [selected, near, matches, only, colorColumn]);

  const cloud = useMemo(() => cloudOf(embedding, solid), [embedding, solid]);
  const steering = useCamera({ home: solid ? OBLIQUE : FROM_ABOVE, turns: solid });
  const { camera, wasDragged } = steering;
  const marks = useMemo(
    () => ({ coloring, labels, highlighted, selected }),
    [coloring, labels, highlighted, selected],
  );
  const draw = useMemo((): Draw => {
    const scene = { cloud, camera, ...marks, sheet: thumbnails ? sheet : undefined };
    return (pen, size) => {
      const find = drawCloud(pen, size, scene);
      return (x, y) => {
        const hit = find(x, y);
        if (!hit) return undefined;
        const readout = <PointFacts index={hit.index} columns={columns} sheet={sheet} />;
        return {
          ...hit,
          readout,
          onClick: () => wasDragged() || select(hit.index === marks.selected ? null : hit.index),
        };
      };
    };
  }, [cloud, camera, marks, sheet, thumbnails, columns, select, wasDragged]);

  const stage = useRef<HTMLDivElement>(null);
  const notFinite = useMemo(() => cloud.axes[0].filter(Number.isNaN).length, [cloud]);
  const warnings = [
    ...embedding.warnings,
    ...(notFinite ? [`Not drawn: ${plural(notFinite, "vector")} with a NaN or infinite value.`] : []),
    ...(loaded === "broken" ? ["The browser cannot decode the sheet of thumbnails."] : []),
  ];
  const names = columns.map(({ name }) => name);
  const listing = { labels, coloring, onSelect: select };
  return (
    <div className={styles.projector}>
      <div ref={stage} className={styles.stage}>
        {warnings.map((warning) => (
          <p key={warning} role="status" className={styles.warning}>
            {warning}
          </p>
        ))}
        <PointerCanvas label={`${which.name} of ${which.run}`} draw={draw} {...steering.controls} />
        <footer>
          <span>
            {plural(shape[0], "vector")} of {plural(shape[1], "dimension")}
          </span>
          <Spacer />
          <span className={styles.hint}>Drag to {solid ? "turn" : "move"}, scroll to zoom</span>
          <CameraButtons {...steering} />
          <IconButton
            icon={Download}
            label="Save as PNG"
            onClick={() => saveCanvas(stage.current, `${which.name}.png`)}
          />
        </footer>
      </div>
      <aside aria-label="Points" className={styles.panel}>
        <section>
          <SearchInput
            label="Search labels"
            placeholder={columns.length ? "Search labels (regex)" : "Search by number"}
            value={typed}
            onChange={(value) =>
              selected === null ? setTyped(value) : updateUrl({ q: value || null, point: null })
            }
          />
          {names.length > 1 && (
            <Field label="Label by">
              <Select
                label="Label by"
                value={labelColumn?.name ?? ""}
                options={names}
                onChange={setLabelName}
              />
            </Field>
          )}
          {names.length > 0 && (
            <Field label="Colour by">
              <Select
                label="Colour by"
                value={colorColumn?.name ?? NO_COLOR}
                options={[NO_COLOR, ...names]}
                onChange={(by) => updateUrl({ by, only: null })}
              />
            </Field>
          )}
          {sheet && <Switch label="Thumbnails" checked={thumbnails} onChange={setThumbnails} />}
          {!matches && (
            <Legend coloring={coloring} only={only} onChange={(only) => updateUrl({ only, point: null })} />
          )}
        </section>
        {selected !== null ? (
          <section>
            <header>
              <PointFacts index={selected} columns={columns} sheet={sheet} />
              <IconButton icon={X} label="Clear the selection" onClick={() => select(null)} />
            </header>
            <header>
              <h3>Nearest</h3>
              <Segmented label="Distance" value={metric} options={METRICS} onChange={setMetric} />
            </header>
            <QueryGate query={neighbours}>
              {({ indices, distances }) =>
                indices.length ? (
                  <PointList label="Nearest neighbours" points={indices} distances={distances} {...listing} />
                ) : (
                  <p className={styles.muted}>No other vector is at a defined distance from this one.</p>
                )
              }
            </QueryGate>
          </section>
        ) : matches ? (
          <section>
            <h3 role="status">{plural(matches.length, "match", "matches")}</h3>
            <PointList label="Matches" points={matches} {...listing} />
          </section>
        ) : (
          <section className={styles.muted}>
            Click a point, or search for one, to see its nearest neighbours.
          </section>
        )}
      </aside>
    </div>
  );
}
