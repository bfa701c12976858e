/** Explore one graph. */
import { GitCompareArrows, Ruler, Table2, Workflow } from "lucide-react";
import { useRef } from "react";
import { useStatus } from "@/api/status";
import { useApi } from "@/api/useApi";
import { Gone } from "@/app/Gone";
import { openView } from "@/app/ViewLink";
import { GraphPicker, ShowMenu } from "@/model-graph/controls";
import { Details } from "@/model-graph/Details";
import { GraphCanvas } from "@/model-graph/GraphCanvas";
import { NodeSearch } from "@/model-graph/NodeSearch";
import { Split } from "@/model-graph/Panel";
import { formatPlace, RESET, useUrlPlace } from "@/model-graph/place";
import type { GraphEntry } from "@/model-graph/types";
import { useExplorer } from "@/model-graph/useExplorer";
import { text, updateUrl, useUrlState } from "@/state/url";
import { Badge, Button, Empty, Loading, QueryGate, Spacer, Toolbar } from "@/ui";
import { LayersPanel } from "./LayersPanel";
import { ShapesPanel } from "./ShapesPanel";
import { useLayers } from "./useLayers";
import { useShapes } from "./useShapes";

/** The part of the URL that means nothing in another graph. */
const FRESH = { ...formatPlace(RESET), input_shape: null, part: null };

export default function GraphsView() {
  const [id] = useUrlState("graph", text());
  const loading = useStatus()?.loading;
  const fallback = useRef<string>(undefined);
  return (
    <QueryGate query={useApi("/graphs")}>
      {({ graphs, unreadable }) => {
        const find = (wanted?: string) => graphs.find((graph) => graph.id === wanted);
        if (id && !find(id)) {
          const leave = () => updateUrl({ graph: null, ...FRESH });
          return <Gone what="graph" onLeave={graphs.length ? leave : undefined} />;
        }
        // A run that appears later does not take the place of the graph in sight.
        const graph =
          find(id) ??
          find(fallback.current) ??
          graphs.find(({ format }) => format !== "dataset") ??
          graphs.at(0);
        fallback.current = graph?.id;
        if (graph) return <OneGraph key={graph.id} graph={graph} graphs={graphs} />;
        if (loading) return <Loading />;
        return (
          <Empty icon={Workflow} title="No graphs">
            {unreadable.slice(0, 5).map(({ run, name, message }) => (
              <p key={`${run}/${name}`}>{message}</p>
            ))}
            Log a graph, or put an ONNX, .pt2, MindIR or .pb file or a GE dump in the folder.
          </Empty>
        );
      }}
    </QueryGate>
  );
}

function OneGraph({ graph, graphs }: { graph: GraphEntry; graphs: GraphEntry[] }) {
  const [place, move] = useUrlPlace("", { view: "graphs", graph: graph.id });
  const search = useRef<HTMLInputElement>(null);
  const shapes = useShapes(graph.id);
  const layers = useLayers(graph.id);
  const panel = shapes.on ? shapes : layers;
  const explorer = useExplorer(graph.id, place, move, panel.overlay);
  const colouring = shapes.on ? "shapes" : layers.measure;
  const hasSelection = (place.node ?? place.group) !== undefined;
  const findType = (op: string) => {
    updateUrl({ q: op, regex: null });
    search.current?.focus();
  };
  return (
    <>
      <Toolbar>
        <GraphPicker
          label="Graph"
          graphs={graphs}
          value={graph.id}
          onChange={(id) => updateUrl({ graph: id, ...FRESH })}
        />
        <Badge>{graph.format_title}</Badge>
        <NodeSearch explorer={explorer} input={search} />
        <Spacer />
        <Button icon={Table2} pressed={layers.on && !shapes.on} onClick={layers.toggle}>
          Layers
        </Button>
        <Button icon={Ruler} pressed={shapes.on} onClick={shapes.toggle}>
          Shapes
        </Button>
        <ShowMenu show={explorer.show} fold={place.fold} counts={explorer.query.data?.switches} move={move} />
        {graphs.length > 1 && (
          <Button icon={GitCompareArrows} onClick={() => openView("graph-diff", { before: graph.id })}>
            Compare
          </Button>
        )}
      </Toolbar>
      <Split>
        {shapes.on && <ShapesPanel shapes={shapes} explorer={explorer} />}
        {layers.on && !shapes.on && <LayersPanel layers={layers} explorer={explorer} />}
        <GraphCanvas
          explorer={explorer}
          name={graph.name}
          colouring={panel.on && panel.query.data ? colouring : "types"}
        />
        {(hasSelection || !panel.on) && (
          <Details explorer={explorer} overlay={panel.overlay} onType={findType} />
        )}
      </Split>
    </>
  );
}
