/** One graph of `/graphs` inside another page, with details of what is selected. Give its parent a height. */
import { useState } from "react";
import { Details } from "./Details";
import { GraphCanvas } from "./GraphCanvas";
import { Split } from "./Panel";
import { START } from "./place";
import type { GraphEntry } from "./types";
import { useExplorer } from "./useExplorer";

export default function EmbeddedGraph({ graph }: { graph: GraphEntry }) {
  return <Embedded key={graph.id} graph={graph} />;
}

function Embedded({ graph }: { graph: GraphEntry }) {
  const [place, setPlace] = useState(START);
  const explorer = useExplorer(graph.id, place, (changes) => setPlace({ ...place, ...changes }));
  return (
    <Split>
      <GraphCanvas explorer={explorer} name={graph.name} inPage />
      {(place.node ?? place.group) !== undefined && <Details explorer={explorer} />}
    </Split>
  );
}
