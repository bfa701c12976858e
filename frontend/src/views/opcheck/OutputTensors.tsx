/** The expected and actual values of an output, and their difference, side by side. */
import { useMemo, useRef } from "react";
import type { Params } from "@/api/client";
import { rangeOf } from "@/lib/numbers";
import { oneOf, text, useUrlState } from "@/state/url";
import { HeatMap, SliceInput, TensorTable } from "@/tensor";
import { Card, Loading, Segmented } from "@/ui";
import styles from "./opcheck.module.css";
import { usePolled } from "./usePolled";

const FORMS = [
  { value: "map", label: "Heat map" },
  { value: "table", label: "Table" },
] as const;

export function OutputTensors({ params }: { params: Params<"/opcheck/tensors"> }) {
  const [slice, setSlice] = useUrlState("slice", text());
  const [form, setForm] = useUrlState("as", oneOf("map", "table"));
  const query = usePolled("/opcheck/tensors", { ...params, slice }, { keepPrevious: true });
  // A mistyped slice leaves the last good one on show.
  const last = useRef(query.data);
  if (query.data?.expected) last.current = query.data;
  const { expected, actual, difference } = last.current ?? {};
  const shared = useMemo(() => rangeOf(expected?.values ?? [], actual?.values ?? []), [expected, actual]);
  const Cells = form === "map" ? HeatMap : TensorTable;
  return (
    <Card aria-label="Values">
      <div className={styles.controls}>
        <SliceInput
          value={slice}
          placeholder={expected?.slice}
          error={query.error?.message}
          onChange={setSlice}
        />
        <Segmented label="Show as" value={form} options={FORMS} onChange={setForm} />
      </div>
      <div className={styles.tensors}>
        {expected && actual && difference
          ? Object.entries({ Expected: expected, Actual: actual, Difference: difference }).map(
              ([label, cells]) => (
                <div key={label}>
                  <h3>{label}</h3>
                  <Cells label={label} cells={cells} range={cells === difference ? undefined : shared} />
                </div>
              ),
            )
          : !query.error && <Loading />}
      </div>
    </Card>
  );
}
