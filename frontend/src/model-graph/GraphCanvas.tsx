/** A graph to pan, zoom, open and select in. It fills its parent, which must be a flex container. */
import { ChevronsDownUp, ChevronsUpDown, Download, Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef } from "react";
import { useSize } from "@/lib/hooks";
import { ARROWS } from "@/lib/keys";
import { useStore } from "@/lib/store";
import { ErrorState, IconButton, Loading, Menu, MenuItem, Spinner } from "@/ui";
import { Breadcrumbs } from "./Breadcrumbs";
import styles from "./canvas.module.css";
import { Drawing } from "./Drawing";
import { fitWhole, nextTo } from "./framing";
import { Minimap } from "./Minimap";
import { savePicture } from "./savePicture";
import { type Colouring, type GraphView, isGroup } from "./types";
import type { Explorer } from "./useExplorer";
import { type PanZoom, useFraming, usePanZoom } from "./usePanZoom";

const ZOOM_STEP = 1.4;
const PAN_STEP = 80;

interface CanvasProps {
  explorer: Explorer;
  name: string;
  colouring?: Colouring;
  /** It sits in a page that scrolls, so the wheel is left to the page. */
  inPage?: boolean;
}

export function GraphCanvas(props: CanvasProps) {
  const { data, error, isPlaceholderData } = props.explorer.query;
  return (
    <section
      aria-label={`Graph: ${props.name}`}
      aria-busy={!error && (!data || isPlaceholderData)}
      className={styles.canvas}
    >
      {data && <Stage {...props} view={data} />}
      {!data &&
        (error ? (
          <ErrorState error={error} title="Could not draw this graph" />
        ) : (
          <Loading label="Reading the graph…" />
        ))}
    </section>
  );
}

function Stage({
  explorer,
  view,
  name,
  colouring = "types",
  inPage = false,
}: CanvasProps & { view: GraphView }) {
  const [measure, viewport] = useSize();
  const svg = useRef<SVGSVGElement>(null);
  const panZoom = usePanZoom(svg, inPage);
  useFraming(panZoom, view, viewport);
  const { picture } = view;
  const selected = picture.boxes.find((box) => box.id === view.selected);
  const fit = () => panZoom.animate(fitWhole(picture, viewport));
  const save = (type: "svg" | "png") =>
    savePicture(svg.current?.querySelector("g > g") as SVGGElement, name, type);

  const onClick = (event: MouseEvent) => {
    const target = event.target as Element;
    const id = target.closest("[data-box]")?.getAttribute("data-box");
    const box = picture.boxes.find((candidate) => candidate.id === id);
    const onToggle = target.closest("[data-toggle]") !== null;
    if (event.detail > 1 && onToggle) return;
    if (box && isGroup(box) && (onToggle || event.detail === 2)) explorer.toggle(box);
    else if (event.detail < 2 && (box || selected)) explorer.select(box);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = ARROWS[event.key];
    const step = () => {
      if (event.shiftKey) return panZoom.pan(direction[0] * PAN_STEP, direction[1] * PAN_STEP);
      const next = selected ? nextTo(selected, picture.boxes, direction) : picture.boxes[0];
      if (next) explorer.select(next);
    };
    const actions: Partial<Record<string, () => unknown>> = {
      "+": () => panZoom.zoomBy(ZOOM_STEP),
      "=": () => panZoom.zoomBy(ZOOM_STEP),
      "-": () => panZoom.zoomBy(1 / ZOOM_STEP),
      f: fit,
      Enter: () => selected && isGroup(selected) && explorer.toggle(selected),
      Escape: () => explorer.select(),
    };
    const action = direction ? step : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  };

  return (
    <>
      <header className={styles.bar}>
        <Breadcrumbs name={name} view={view} explorer={explorer} />
        {view.inferring && <small role="status">Inferring shapes…</small>}
        {explorer.query.isPlaceholderData && (
          <span className={styles.busy}>
            <Spinner />
          </span>
        )}
        <IconButton small icon={ChevronsUpDown} label="Open all groups" onClick={explorer.openAll} />
        <IconButton small icon={ChevronsDownUp} label="Close all groups" onClick={explorer.closeAll} />
        <IconButton small icon={ZoomOut} label="Zoom out" onClick={() => panZoom.zoomBy(1 / ZOOM_STEP)} />
        <IconButton small icon={ZoomIn} label="Zoom in" onClick={() => panZoom.zoomBy(ZOOM_STEP)} />
        <IconButton small icon={Maximize} label="Fit" tooltip="Fit (F)" onClick={fit} />
        <Menu align="end" trigger={<IconButton small icon={Download} label="Save the picture" />}>
          <MenuItem onClick={() => save("svg")}>Save as SVG</MenuItem>
          <MenuItem onClick={() => save("png")}>Save as PNG</MenuItem>
        </Menu>
      </header>
      <div ref={measure} className={styles.stage}>
        <svg
          ref={svg}
          role="application"
          aria-label="Arrow keys select, Enter opens a group, plus and minus zoom"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: It handles the keys itself, as one tab stop.
          tabIndex={0}
          className={styles.surface}
          onClick={onClick}
          onKeyDown={onKeyDown}
        >
          <Transformed panZoom={panZoom}>
            <Drawing picture={picture} selected={view.selected} colouring={colouring} />
          </Transformed>
        </svg>
        {viewport.width > 0 && <Minimap {...{ picture, colouring, panZoom, viewport }} />}
        {picture.notes.length > 0 && (
          <p role="note" className={styles.note}>
            {picture.notes.join(" ")}
          </p>
        )}
      </div>
    </>
  );
}

/** Apart from the stage, so that panning renders nothing but this. */
function Transformed({ panZoom, children }: { panZoom: PanZoom; children: ReactNode }) {
  const { x, y, k } = useStore(panZoom.transform);
  return <g transform={`translate(${x} ${y}) scale(${k})`}>{children}</g>;
}
