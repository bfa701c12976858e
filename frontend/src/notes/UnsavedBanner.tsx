/** Say in every view that some notes could not be saved. */
import { CloudOff } from "lucide-react";
import { plural } from "@/lib/format";
import { useStore } from "@/lib/store";
import { Banner, Button } from "@/ui";
import { discardFailed, outbox, sendAfter } from "./outbox";

export function UnsavedBanner() {
  const failed = useStore(outbox).filter((each) => each.problem);
  return (
    failed.length > 0 && (
      <Banner icon={CloudOff}>
        {plural(failed.length, "change")} to notes not saved, and kept in this tab. {failed[0].problem}
        <Button small onClick={() => sendAfter(0)}>
          Try again
        </Button>
        <Button small onClick={discardFailed}>
          Discard
        </Button>
      </Banner>
    )
  );
}
