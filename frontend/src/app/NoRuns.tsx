/** The page for a folder with nothing to show: what MindView looks for. */

import { FolderSearch } from "lucide-react";
import { useStatus } from "@/api/status";
import { Facts } from "@/charts/Facts";
import { Empty } from "@/ui";
import styles from "./app.module.css";

const FILES = [
  ["PyTorch, TensorFlow, Keras, JAX", "events.out.tfevents.*"],
  ["MindSpore summaries and lineage", "*.summary.*_MS, *_lineage"],
  ["Model graphs", "*.onnx, *.mindir, *.pb, *.pbtxt"],
  ["Embeddings", "projector_config.pbtxt"],
];

export function NoRuns() {
  const logdir = useStatus()?.logdir;
  return (
    <Empty icon={FolderSearch} title="No runs yet">
      <p>
        MindView looks for these files at any depth in {logdir ? <code>{logdir}</code> : "the log folder"}.
      </p>
      <div className={styles.files}>
        <Facts
          look="ruled"
          facts={FILES.map(([source, pattern]) => [source, <code key={source}>{pattern}</code>] as const)}
        />
      </div>
      <p>
        Each folder that holds one is a run, and appears here by itself. To look around first, try{" "}
        <code>mindview demo</code>.
      </p>
    </Empty>
  );
}
