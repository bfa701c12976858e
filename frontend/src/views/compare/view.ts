import { Columns2 } from "lucide-react";
import { lazy } from "react";
import { defineView } from "@/app/view";
import { useRuns } from "@/runs/useRuns";

export default defineView({
  id: "compare",
  title: "Compare",
  icon: Columns2,
  order: 22,
  useHasData() {
    const { ready, all } = useRuns();
    return ready ? all.filter((run) => run.kinds.includes("scalar")).length > 1 : undefined;
  },
  component: lazy(() => import("./CompareView")),
});
