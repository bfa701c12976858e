/** The weights and FLOPs of the model, and of each of its layers. */
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Answer } from "@/api/client";
import { Facts } from "@/charts";
import { costFacts, fullCost, HEAT, MEASURE_TITLES, shortCost } from "@/model-graph/costs";
import { Heading, Hint, Panel } from "@/model-graph/Panel";
import type { Measure } from "@/model-graph/types";
import type { Explorer } from "@/model-graph/useExplorer";
import { flag, useUrlState } from "@/state/url";
import { Button, Loading, Segmented, Switch } from "@/ui";
import { InputSizes } from "./InputSizes";
import styles from "./panels.module.css";
import { useInputShape } from "./useInputShape";
import type { Layers } from "./useLayers";

type Table = Answer<"/graphs/layers">;
type Layer = Table["layers"][number];

const COLUMNS = ["weights", "weight_bytes", "flops"] as const;
const PAGE = 200;
const ROWS_AT_FIRST = 30;

export function LayersPanel({ layers, explorer }: { layers: Layers; explorer: Explorer }) {
  const { query, measure } = layers;
  const [ranked, setRanked] = useUrlState("ranked", flag());
  const { inputShape } = useInputShape(explorer.id);
  const table = query.data;
  const hasOpenSizes = !table || table.open || inputShape !== "";
  return (
    <Panel label="Layers" wide>
      <Heading title="Layers" />
      {table && <Facts look="text" facts={costFacts(table.total)} />}
      {hasOpenSizes && <InputSizes explorer={explorer} error={table ? null : query.error} />}
      {query.isPending && <Loading label="Counting…" />}
      {table?.layers.length === 0 && (
        <Hint>No layer of this graph has weights or FLOPs that can be counted.</Hint>
      )}
      {table && table.layers.length > 0 && (
        <>
          <div className={styles.controls}>
            <Segmented
              label="Colour by"
              value={measure}
              options={COLUMNS.map((value) => ({ value, label: MEASURE_TITLES[value] }))}
              onChange={layers.setMeasure}
            />
            <Switch label="Largest first" checked={ranked} onChange={setRanked} />
          </div>
          <p className={styles.scale}>
            Colours in the picture: least
            <span style={{ background: `linear-gradient(to right, ${HEAT.join()})` }} />
            most
          </p>
          <LayerTable {...{ table, measure, ranked, explorer }} />
        </>
      )}
      {table?.notes.map((note) => (
        <Hint key={note}>{note}</Hint>
      ))}
    </Panel>
  );
}

interface TableProps {
  table: Table;
  measure: Measure;
  ranked: boolean;
  explorer: Explorer;
}

function LayerTable({ table: { layers, total }, measure, ranked, explorer }: TableProps) {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [shown, setShown] = useState(PAGE);
  const members = new Map<string, Layer[]>();
  for (const layer of layers) members.set(layer.parent, [...(members.get(layer.parent) ?? []), layer]);
  let depth = 0; // Whole levels are open at first, as many as fit.
  while (depth < 12 && layers.filter((layer) => layer.depth <= depth + 1).length <= ROWS_AT_FIRST) depth++;
  const isOpen = (layer: Layer) => toggled[layer.id] ?? layer.depth < depth;
  const below = (id: string): Layer[] =>
    [...(members.get(id) ?? [])]
      .sort((a, b) => (ranked ? b.cost[measure] - a.cost[measure] : 0))
      .flatMap((layer) => [layer, ...(isOpen(layer) ? below(layer.id) : [])]);
  const rows = below("");
  const { node, group } = explorer.place;
  return (
    <div>
      <table aria-label="Layers" className={styles.layers}>
        <thead>
          <tr>
            <th scope="col">Layer</th>
            {COLUMNS.map((column) => (
              <th key={column} scope="col">
                {MEASURE_TITLES[column]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((layer) => {
            const Chevron = isOpen(layer) ? ChevronDown : ChevronRight;
            const share = `${(100 * layer.cost[measure]) / (total[measure] || 1)}%`;
            return (
              <tr
                key={layer.id}
                aria-current={layer.kind === "node" ? layer.name === node : layer.id === group}
              >
                <th scope="row">
                  <div style={{ paddingLeft: 10 * Math.min(layer.depth, 10) }}>
                    {members.has(layer.id) ? (
                      <button
                        type="button"
                        aria-label={`Layers in ${layer.title}`}
                        aria-expanded={isOpen(layer)}
                        onClick={() => setToggled({ ...toggled, [layer.id]: !isOpen(layer) })}
                      >
                        <Chevron size={14} />
                      </button>
                    ) : (
                      <span />
                    )}
                    <button
                      type="button"
                      title={`${layer.name}\n${layer.output}`}
                      onClick={() =>
                        layer.kind === "node"
                          ? explorer.selectNode(layer.name)
                          : explorer.selectGroup(layer.id)
                      }
                    >
                      {layer.title} <small>{layer.op === layer.title ? "" : layer.op}</small>
                    </button>
                  </div>
                </th>
                {COLUMNS.map((column) => (
                  <td
                    key={column}
                    title={fullCost(layer.cost, column) ?? undefined}
                    style={column === measure ? { backgroundSize: `${share} 70%` } : undefined}
                  >
                    {shortCost(layer.cost, column) || (layer.cost.at_least.includes(column) ? "?" : "")}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {rows.length > shown && (
        <Button small variant="ghost" onClick={() => setShown(shown * 4)}>
          Show more
        </Button>
      )}
    </div>
  );
}
