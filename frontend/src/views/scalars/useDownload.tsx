/** Download every point of the selected runs. */

import { useMutation } from "@tanstack/react-query";
import type { Params } from "@/api/client";
import { download } from "@/api/download";
import { useRuns } from "@/runs/useRuns";
import { Dialog } from "@/ui";
import type { ReadAs } from "./settings";

export const FORMATS = { csv: "CSV", jsonl: "JSON Lines", parquet: "Parquet" };

export type Format = keyof typeof FORMATS;

/** Render `failure`: it says why a download did not start. No tags means all of them. */
export function useDownload() {
  const { param } = useRuns();
  const { mutate, error, reset, isPending } = useMutation({
    mutationFn: (params: Params<"/export">) => download("/export", params),
  });
  return {
    starting: isPending,
    download: (format: Format, tag?: readonly string[], readAs: ReadAs = "auto") =>
      mutate({ format, run: param, tag, read_as: readAs, all_lines: true }),
    failure: error && (
      <Dialog title="Could not download" onClose={reset}>
        <p role="alert">{error.message}</p>
      </Dialog>
    ),
  };
}
