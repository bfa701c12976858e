/** A link to a place in a trace's timeline. */
import type { ComponentProps } from "react";
import { ViewLink } from "@/app/ViewLink";
import { currentQuery, type UrlChanges } from "@/state/url";
import { NO_PLACE } from "./profile";

interface Props extends ComponentProps<"a"> {
  place: UrlChanges;
}

export function TimelineLink({ place, ...rest }: Props) {
  // Back then returns to the part as it was left.
  const kept = { profile: currentQuery().get("profile"), trace: currentQuery().get("trace") };
  return (
    <ViewLink view="profiler" keep params={{ ...kept, ...NO_PLACE, part: "timeline", ...place }} {...rest} />
  );
}
