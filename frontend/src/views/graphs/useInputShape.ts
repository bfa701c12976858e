/** The sizes that the user has fixed. Both the shape analysis and the table of layers answer for them. */
import { text, updateUrl, useUrlState } from "@/state/url";

export function useInputShape(id: string) {
  const [inputShape] = useUrlState("input_shape", text());
  return {
    inputShape,
    fix: (value: string) => updateUrl({ input_shape: value.trim() || null, part: null }),
    params: { id, input_shape: inputShape || undefined },
  };
}
