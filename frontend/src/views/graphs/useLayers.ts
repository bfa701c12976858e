/** The table of layers: its state in the URL, its rows, and what it adds to the other requests. */
import { useApi } from "@/api/useApi";
import { flag, oneOf, updateUrl, useUrlState } from "@/state/url";
import { useInputShape } from "./useInputShape";

export type Layers = ReturnType<typeof useLayers>;

export function useLayers(id: string) {
  const [on] = useUrlState("layers", flag());
  const [measure, setMeasure] = useUrlState("measure", oneOf("flops", "weight_bytes", "weights"));
  const { params } = useInputShape(id);
  const query = useApi("/graphs/layers", params, { enabled: on, keepPrevious: false });
  return {
    on,
    toggle: () => updateUrl({ layers: on ? null : "1", shapes: null }),
    measure,
    setMeasure,
    query,
    // Sizes that are refused must not take the picture with them.
    overlay: on && query.data ? { ...params, costs: true } : {},
  };
}
