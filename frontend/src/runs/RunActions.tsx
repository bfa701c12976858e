/** The buttons that a run has in the list and in the table. */
import { Crosshair, Flag } from "lucide-react";
import { Badge, IconButton } from "@/ui";
import { useRuns } from "./useRuns";

export function RunActions({ name }: { name: string }) {
  const { select, baseline, toggleBaseline } = useRuns();
  const pinned = name === baseline;
  return (
    <>
      <IconButton
        icon={Crosshair}
        label={`Only ${name}`}
        tooltip="Only this run"
        small
        onClick={() => select([name])}
      />
      <IconButton
        icon={Flag}
        label={`Baseline ${name}`}
        tooltip={pinned ? "Unpin the baseline" : "Pin as the baseline, to see how the others differ"}
        small
        pressed={pinned}
        onClick={() => toggleBaseline(name)}
      />
    </>
  );
}

export const BaselineBadge = ({ name }: { name: string }) =>
  useRuns().baseline === name && <Badge tone="accent">baseline</Badge>;
