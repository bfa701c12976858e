/** The groups around the picture, and those around the selection within it. */
import { ChevronRight } from "lucide-react";
import styles from "./canvas.module.css";
import type { GraphView } from "./types";
import type { Explorer } from "./useExplorer";

const MAX_CRUMBS = 9;

export function Breadcrumbs({ name, view, explorer }: { name: string; view: GraphView; explorer: Explorer }) {
  const crumbs = [
    ...[{ id: "", title: name }, ...view.trail].map((crumb) => ({ ...crumb, act: explorer.enter })),
    ...view.selected_trail.map((crumb) => ({ ...crumb, act: explorer.selectGroup })),
  ];
  if (crumbs.length > MAX_CRUMBS) {
    const [last] = crumbs.splice(1, crumbs.length - MAX_CRUMBS + 1).slice(-1);
    crumbs.splice(1, 0, { ...last, title: "…" });
  }
  return (
    <nav aria-label="Breadcrumbs" className={styles.crumbs}>
      {crumbs.map(({ id, title, act }) => (
        <button key={id} type="button" aria-current={id === view.root} onClick={() => act(id)}>
          {id && <ChevronRight size={12} />}
          <span>{title}</span>
        </button>
      ))}
    </nav>
  );
}
