/** Fetch the picture for a place in a graph, and turn what the user does into the next place. */
import { useApi } from "@/api/useApi";
import type { Move, Place } from "./place";
import { type Box, isGroup, type Overlay } from "./types";

export type Explorer = ReturnType<typeof useExplorer>;

/** `overlay` holds further parameters of the layout route. Mount the caller anew for another graph. */
export function useExplorer(id: string, place: Place, move: Move, overlay: Overlay = {}) {
  // No `open` at all would mean "auto".
  const params = { id, ...place, open: place.open.length ? place.open : "", ...overlay };
  const first = useApi("/graphs/layout", params);
  // The picture comes at once, and again when its shapes have been inferred.
  const lacksShapes = first.data?.inferring === true && !first.isPlaceholderData;
  const second = useApi("/graphs/layout", { ...params, wait: true }, { enabled: lacksShapes });
  const query =
    first.data?.inferring && second.data && (!lacksShapes || !second.isPlaceholderData) ? second : first;
  const view = query.data;
  // The server opens the path to the selection. That path must stay open when the selection moves on.
  const { root, open, show } = view && !first.isPlaceholderData ? view : place;
  const go: Move = (changes) => move({ root, open, show, node: undefined, group: undefined, ...changes });
  return {
    /** The changes that select a node, or nothing, and leave the picture as it is. */
    towards: (node?: string): Partial<Place> => ({ root, open, node, group: undefined }),
    id,
    place,
    move,
    query,
    show,
    selectNode: (node: string) => go({ node }),
    select: (box?: Box) => go(box ? (isGroup(box) ? { group: box.id } : { node: box.name }) : {}),
    toggle: (box: Box) =>
      go({ group: box.id, open: box.open ? open.filter((other) => other !== box.id) : [...open, box.id] }),
    /** Fill the picture with a group. */
    enter: (group: string) => go({ root: group, open: ["auto"] }),
    openAll: () => go({ open: ["all"] }),
    closeAll: () => go({ open: [] }),
    selectGroup: (group: string) => go({ group }),
  };
}
