/** On a training's own page: links to the profiles that belong to it. */
import { useApi } from "@/api/useApi";
import { ViewLink } from "@/app/ViewLink";
import { Card } from "@/ui";
import { profileOptions } from "./profile";

export function ProfilesCard({ run }: { run: string }) {
  const profiles = useApi("/profile/list").data?.profiles.filter(({ training }) => training === run);
  if (!profiles?.length) return null;
  return (
    <Card aria-label="Profiles" title="Profiles">
      {profileOptions(profiles).map(({ value, label }) => (
        <ViewLink key={value} view="profiler" params={{ profile: value }}>
          {label}
        </ViewLink>
      ))}
    </Card>
  );
}
