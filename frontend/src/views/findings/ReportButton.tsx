/** Save a report on the selected runs. */
import { useMutation } from "@tanstack/react-query";
import { FileDown } from "lucide-react";
import { requestRaw } from "@/api/client";
import { plural } from "@/lib/format";
import { saveFile } from "@/lib/save";
import { useRuns } from "@/runs/useRuns";
import { Dialog, ErrorState, IconButton, Spinner } from "@/ui";
import { useNamedLosses } from "./useFindings";

export function ReportButton() {
  const { all, selected, param } = useRuns();
  const [[train_tag], [val_tag]] = [useNamedLosses("train_tag"), useNamedLosses("val_tag")];
  const { mutate, reset, isPending, error } = useMutation({
    mutationFn: async () => {
      const answer = await requestRaw("/report", { run: param, train_tag, val_tag });
      saveFile(await answer.blob(), "mindview-report.html");
    },
  });
  if (!all.some(({ kinds }) => kinds.includes("scalar"))) return null;
  return (
    <>
      {isPending && <Spinner label="Writing the report" />}
      <IconButton
        icon={FileDown}
        label="Report"
        tooltip={`Save a report on ${plural(selected.length, "selected run")}, as one HTML file`}
        disabled={!selected.length}
        onClick={() => isPending || mutate()}
      />
      {error && (
        <Dialog title="Report" onClose={reset}>
          <ErrorState title="Could not write the report" error={error} />
        </Dialog>
      )}
    </>
  );
}
