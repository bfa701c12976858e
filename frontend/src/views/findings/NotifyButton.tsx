/** Switch browser notifications of new findings on and off. */
import { Bell, BellOff } from "lucide-react";
import { Button, Tooltip } from "@/ui";
import { toggleNotifications, useNotifications } from "./notifications";

const HINTS = {
  on: "New findings are shown as notifications while this page is open.",
  off: "Show a notification for each new finding, while this page is open.",
  blocked: "This site's notifications are blocked in the browser's settings.",
  unavailable: "Browsers allow notifications only on HTTPS and localhost. mindview watch needs no browser.",
};

export function NotifyButton() {
  const state = useNotifications();
  const usable = state === "on" || state === "off";
  return (
    <Tooltip text={HINTS[state]}>
      <Button
        small
        icon={usable ? Bell : BellOff}
        pressed={state === "on"}
        aria-disabled={!usable}
        onClick={usable ? toggleNotifications : undefined}
      >
        Notify me
      </Button>
    </Tooltip>
  );
}
