/** The shape overlay: its state in the URL, its report, and what it adds to the other requests. */
import { useApi } from "@/api/useApi";
import { flag, optionalNumber, updateUrl, useUrlState } from "@/state/url";
import { useInputShape } from "./useInputShape";

export type Shapes = ReturnType<typeof useShapes>;

export function useShapes(id: string) {
  const [on] = useUrlState("shapes", flag());
  const [part, setPart] = useUrlState("part", optionalNumber());
  const { params } = useInputShape(id);
  const query = useApi("/graphs/shapes", params, { enabled: on, keepPrevious: false });
  return {
    on,
    toggle: () => updateUrl({ shapes: on ? null : "1", layers: null }),
    part,
    setPart,
    params,
    query,
    // Shapes that the analysis refuses must not take the picture with them.
    overlay:
      on && query.data ? { ...params, shapes: true, part: part === null ? null : Math.round(part) } : {},
  };
}
