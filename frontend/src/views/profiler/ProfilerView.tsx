/** Choose a profile, one of its ranks, and the part of the view. */
import { Gauge, TriangleAlert } from "lucide-react";
import { useApi } from "@/api/useApi";
import { Gone } from "@/app/Gone";
import { RunName } from "@/runs/RunName";
import { currentQuery, oneOf, text, updateUrl, useUrlState } from "@/state/url";
import { Empty, Field, QueryGate, Segmented, Select, Spacer, Toolbar } from "@/ui";
import { Compare } from "./Compare";
import { Memory } from "./Memory";
import { Operators } from "./Operators";
import { Overview } from "./Overview";
import {
  NO_PLACE,
  type Profile,
  profileOptions,
  rankName,
  type Trace,
  toNanosecond,
  useProfileApi,
} from "./profile";
import styles from "./profiler.module.css";
import { Ranks } from "./Ranks";
import { Ready } from "./Ready";
import { Timeline } from "./timeline/Timeline";

const PARTS = [
  { value: "overview", label: "Overview" },
  { value: "operators", label: "Operators and kernels" },
  { value: "timeline", label: "Timeline" },
  { value: "memory", label: "Memory" },
  { value: "ranks", label: "Ranks" },
  { value: "compare", label: "Compare" },
] as const;

const usePart = () => useUrlState("part", oneOf(...PARTS.map(({ value }) => value)));

export default function ProfilerView() {
  return (
    <QueryGate query={useApi("/profile/list")}>
      {({ profiles }) =>
        profiles.length ? (
          <Profiles profiles={profiles} />
        ) : (
          <Empty icon={Gauge} title="No profiler traces">
            Save one under the log folder, such as with <code>torch.profiler</code>’s{" "}
            <code>export_chrome_trace</code> or MindSpore’s profiler, and it will appear here.
          </Empty>
        )
      }
    </QueryGate>
  );
}

function Profiles({ profiles }: { profiles: Profile[] }) {
  const [name] = useUrlState("profile", text());
  const [part] = usePart();
  const profile = name ? profiles.find((each) => each.name === name) : profiles[0];
  if (!profile)
    return <Gone what="profile" onLeave={() => updateUrl({ ...NO_PLACE, profile: null, trace: null })} />;
  // With the profile too, so that a new trace that sorts first does not take this one's place.
  const setPart = (part: string) => updateUrl({ part, profile: profile.name });
  return (
    <>
      <Toolbar className={styles.toolbar}>
        <div className={styles.parts}>
          <Segmented label="Part" value={part} options={PARTS} onChange={setPart} />
        </div>
        <Field label="Profile">
          <Select
            label="Profile"
            value={profile.name}
            options={profileOptions(profiles)}
            onChange={(profile) => updateUrl({ ...NO_PLACE, profile, trace: null })}
          />
        </Field>
        <Spacer />
        {profile.training !== null && (
          <Field label="Training">
            <RunName name={profile.training} />
          </Field>
        )}
      </Toolbar>
      <Ready key={profile.name} profile={profile}>
        <OpenProfile profile={profile} profiles={profiles} />
      </Ready>
    </>
  );
}

function OpenProfile({ profile, profiles }: { profile: Profile; profiles: Profile[] }) {
  const [part] = usePart();
  const [name] = useUrlState("trace", text());
  return (
    <QueryGate query={useProfileApi("/profile/overview", { profile: profile.name })}>
      {({ traces, findings, warnings }) => {
        const trace = name ? traces.find((each) => each.name === name) : traces[0];
        if (!trace) return <Gone what="trace" onLeave={() => updateUrl({ ...NO_PLACE, trace: null })} />;
        const picker = traces.length > 1 && <RankPicker traces={traces} trace={trace} />;
        return (
          <>
            {warnings.length > 0 && (
              <ul aria-label="Warnings" className={styles.warnings}>
                {warnings.map((warning) => (
                  <li key={warning}>
                    <TriangleAlert size={14} /> {warning}
                  </li>
                ))}
              </ul>
            )}
            {part === "overview" && <Overview {...{ traces, trace, findings, picker }} />}
            {part === "operators" && <Operators key={trace.name} trace={trace} picker={picker} />}
            {part === "timeline" && <Timeline key={trace.name} trace={trace} picker={picker} />}
            {part === "memory" && <Memory key={trace.name} trace={trace} picker={picker} />}
            {part === "ranks" && <Ranks profile={profile} traces={traces} />}
            {part === "compare" && <Compare profile={profile} profiles={profiles} />}
          </>
        );
      }}
    </QueryGate>
  );
}

function RankPicker({ traces, trace }: { traces: Trace[]; trace: Trace }) {
  const choose = (name: string) => {
    // The window stays on the same moment, if the ranks' clocks allow it.
    const shift = trace.origin_us - (traces.find((each) => each.name === name) ?? trace).origin_us;
    const moved = (key: string) => {
      const time = currentQuery().get(key);
      return time && Math.abs(shift) < trace.us ? toNanosecond(Number(time) + shift) : time;
    };
    updateUrl({ trace: name, from: moved("from"), to: moved("to"), span: null, range: null });
  };
  const options = traces.map((each) => ({ value: each.name, label: rankName(each) }));
  return <Select label="Rank" value={trace.name} options={options} onChange={choose} />;
}
