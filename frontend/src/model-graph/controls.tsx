/** Toolbar controls that the graph view and the diff view share. */
import { Eye } from "lucide-react";
import { formatCount } from "@/lib/format";
import { Button, Popover, Select, Switch } from "@/ui";
import { type Move, type Place, SWITCHES } from "./place";
import type { GraphEntry } from "./types";

export const titleOf = ({ run, name }: GraphEntry) => (run === "." ? name : `${run} · ${name}`);

interface PickerProps {
  label: string;
  graphs: readonly GraphEntry[];
  value: string;
  onChange(id: string): void;
}

export function GraphPicker({ graphs, ...rest }: PickerProps) {
  return <Select options={graphs.map((graph) => ({ value: graph.id, label: titleOf(graph) }))} {...rest} />;
}

const SWITCH_LABELS = {
  weights: "Weights as nodes",
  plumbing: "Plumbing and constants",
  sizes: "Shape arithmetic",
  gradients: "Gradients",
  optimizer: "Optimizer",
};

interface ShowMenuProps extends Pick<Place, "show" | "fold"> {
  /** How many nodes are behind each switch. */
  counts?: Record<string, number>;
  move: Move;
}

export function ShowMenu({ show, fold, counts, move }: ShowMenuProps) {
  // A selected node would switch itself back on.
  const turn = (name: Place["show"][number], on: boolean) =>
    move(on ? { show: [...show, name] } : { show: show.filter((other) => other !== name), node: undefined });
  return (
    <Popover trigger={<Button icon={Eye}>{show.length ? `Show (${show.length})` : "Show"}</Button>}>
      {SWITCHES.map((name) => (
        <Switch
          key={name}
          label={SWITCH_LABELS[name] + (counts ? ` (${formatCount(counts[name])})` : "")}
          checked={show.includes(name)}
          onChange={(on) => turn(name, on)}
        />
      ))}
      <Switch label="Fold repeated layers" checked={fold} onChange={(on) => move({ fold: on })} />
    </Popover>
  );
}
