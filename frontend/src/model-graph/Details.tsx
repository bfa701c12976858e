/** What is known of the selected node or group, or of the whole graph when nothing is selected. */

import { Focus, X } from "lucide-react";
import type { Answer } from "@/api/client";
import { useApi } from "@/api/useApi";
import { Facts } from "@/charts";
import { formatCount } from "@/lib/format";
import { IconButton, QueryGate, Segmented } from "@/ui";
import { costFacts } from "./costs";
import { Heading, Hint, Panel, Row, Rows, Section } from "./Panel";
import type { Overlay } from "./types";
import type { Explorer } from "./useExplorer";

type Neighbours = Answer<"/graphs/node">["inputs"];

interface DetailsProps {
  explorer: Explorer;
  /** Parameters that ask for the shape analysis, or fix sizes. */
  overlay?: Overlay;
  /** Called with an operator type that the user wants to find. */
  onType?(op: string): void;
}

export function Details(props: DetailsProps) {
  const { place, query } = props.explorer;
  if (!query.data) return <Panel label="Details">{null}</Panel>;
  return (
    <Panel label="Details">{place.node === undefined ? <OfGroup {...props} /> : <OfNode {...props} />}</Panel>
  );
}

function OfNode({ explorer, overlay }: DetailsProps) {
  const { id, place, show } = explorer;
  const query = useApi("/graphs/node", {
    id,
    name: place.node ?? "",
    show,
    shapes: overlay?.shapes,
    input_shape: overlay?.input_shape,
  });
  return (
    <QueryGate query={query}>
      {(node) => (
        <>
          <Heading title={node.op} colour={node.colour}>
            <Deselect explorer={explorer} />
          </Heading>
          <Facts
            look="text"
            facts={[
              ["Name", node.name],
              ["Scope", node.scope || null],
              [node.tensors.length > 1 ? "Results" : "Result", node.tensors.join("\n").trim() || null],
              ["Tensor", node.tensor_names.filter((name) => name !== node.name).join("\n") || null],
              ...costFacts(node.cost),
              ["Shape", node.shape_mark],
              ["Subgraph", node.subgraph],
            ]}
          />
          <Trace explorer={explorer} />
          <Attributes values={node.attributes} />
          <Links title="Inputs" links={node.inputs} explorer={explorer} />
          <Links title="Outputs" links={node.outputs} explorer={explorer} />
          {node.source && (
            <Section title="Source">
              <pre>{node.source}</pre>
            </Section>
          )}
        </>
      )}
    </QueryGate>
  );
}

function OfGroup({ explorer, overlay, onType }: DetailsProps) {
  const { id, place, show } = explorer;
  const view = explorer.query.data;
  const selected = place.group === view?.selected ? place.group : undefined;
  // While the next picture loads, the ids of the last one may mean nothing under the new switches.
  const enabled = !explorer.query.isPlaceholderData;
  const query = useApi(
    "/graphs/scope",
    {
      id,
      group: selected ?? view?.root,
      show,
      fold: place.fold,
      input_shape: overlay?.input_shape,
      wait: !view?.inferring,
    },
    { enabled },
  );
  return (
    <QueryGate query={query}>
      {(group) => (
        <>
          <Heading title={group.title}>
            {selected && (
              <IconButton
                small
                icon={Focus}
                label="Show only this group"
                onClick={() => explorer.enter(selected)}
              />
            )}
            {selected && <Deselect explorer={explorer} />}
          </Heading>
          <Facts
            look="text"
            facts={[
              [group.kind === "scope" ? "Scope" : "Within", group.scope || null],
              ["Nodes", formatCount(group.nodes)],
              ["Hidden", group.hidden ? formatCount(group.hidden) : null],
              ...costFacts(view?.inferring ? { ...group.cost, flops: 0 } : group.cost),
            ]}
          />
          {selected && <Trace explorer={explorer} />}
          <Attributes values={group.attributes} />
          <Links title="Inputs" links={group.inputs} explorer={explorer} />
          <Links title="Outputs" links={group.outputs} explorer={explorer} />
          <Section title="Types" count={group.types.length}>
            <Rows items={group.types}>
              {({ op, colour, count }) => (
                <Row
                  key={op}
                  title={op}
                  colour={colour}
                  aside={formatCount(count)}
                  onClick={() => onType?.(op)}
                />
              )}
            </Rows>
          </Section>
          {!view?.inferring && group.notes.map((note) => <Hint key={note}>{note}</Hint>)}
          {!selected && <Hint>Click to select, and double-click to open a group. Drag to pan.</Hint>}
        </>
      )}
    </QueryGate>
  );
}

function Deselect({ explorer }: { explorer: Explorer }) {
  return <IconButton small icon={X} label="Clear the selection" onClick={() => explorer.select()} />;
}

const TRACE_OPTIONS = [
  { value: "off", label: "Off" },
  { value: "upstream", label: "Upstream" },
  { value: "downstream", label: "Downstream" },
  { value: "both", label: "Both" },
] as const;

function Trace({ explorer: { place, move } }: { explorer: Explorer }) {
  return (
    <Section title="Trace">
      <div>
        <Segmented
          label="Direction"
          value={place.trace ?? "off"}
          options={TRACE_OPTIONS}
          onChange={(trace) => move({ trace: trace === "off" ? undefined : trace })}
        />
      </div>
    </Section>
  );
}

function Attributes({ values }: { values: Record<string, string> }) {
  const pairs = Object.entries(values);
  return (
    <Section title="Attributes" count={pairs.length}>
      <Facts look="text" facts={pairs} />
    </Section>
  );
}

function Links({ title, links, explorer }: { title: string; links: Neighbours; explorer: Explorer }) {
  return (
    <Section title={title} count={links.count}>
      <Rows items={links.nodes} count={links.count}>
        {({ name, op, colour, tensor, control, value }, index) => (
          <Row key={index} title={name} colour={colour} aside={op} onClick={() => explorer.selectNode(name)}>
            {control ? "control edge" : [tensor, value].filter(Boolean).join(" = ")}
          </Row>
        )}
      </Rows>
    </Section>
  );
}
