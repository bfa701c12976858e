/** The open profile against another, per step, with what grew the most first. */
import { ArrowLeftRight, GitCompareArrows } from "lucide-react";
import { Gone } from "@/app/Gone";
import { formatNumber } from "@/lib/format";
import { oneOf, text, updateUrl, useUrlState } from "@/state/url";
import {
  Badge,
  Card,
  Empty,
  Field,
  IconButton,
  QueryGate,
  ScrollArea,
  SearchInput,
  Segmented,
  Select,
  Toolbar,
} from "@/ui";
import { formatShare, formatUs, NO_PLACE, type Profile, profileOptions, useProfileApi } from "./profile";
import styles from "./profiler.module.css";
import { Ready } from "./Ready";
import { PARTS, SplitBar, SplitCells, SplitHeads } from "./splits";
import { OperatorName, Table, usePages } from "./Table";
import { TimelineLink } from "./TimelineLink";

const KINDS = [
  { value: "all", label: "All" },
  { value: "operator", label: "Operators" },
  { value: "kernel", label: "Kernels" },
] as const;

const useKind = () => useUrlState("changes", oneOf("all", "operator", "kernel"));
const signed = (us: number) => (us > 0 ? `+${formatUs(us)}` : formatUs(us).replace("-", "−"));

export function Compare({ profile, profiles }: { profile: Profile; profiles: Profile[] }) {
  const [name, setName] = useUrlState("against", text());
  const [kind, setKind] = useKind();
  const [search, setSearch] = useUrlState("search", text());
  const others = profiles.filter((each) => each !== profile);
  const against = others.find((each) => each.name === name) ?? others[0];
  if (name && !profiles.some((each) => each.name === name))
    return <Gone what="profile" onLeave={() => setName("")} />;
  if (!against)
    return (
      <Empty icon={GitCompareArrows} title="There is no other profile to compare with">
        Open a folder that holds both traces, or run <code>mindview profile NEW --against OLD</code>.
      </Empty>
    );
  const swap = () => updateUrl({ ...NO_PLACE, trace: null, profile: against.name, against: profile.name });
  return (
    <>
      <Toolbar className={styles.toolbar}>
        <Field label="Against">
          <Select label="Against" value={against.name} options={profileOptions(others)} onChange={setName} />
          <IconButton icon={ArrowLeftRight} label="Swap the profiles" onClick={swap} />
        </Field>
        <Segmented label="Kind" value={kind} options={KINDS} onChange={setKind} />
        <SearchInput label="Search the changes" placeholder="Search" value={search} onChange={setSearch} />
      </Toolbar>
      <Ready key={against.name} profile={against}>
        <Comparison profile={profile.name} against={against.name} search={search.trim().toLowerCase()} />
      </Ready>
    </>
  );
}

function Comparison({ profile, against, search }: { profile: string; against: string; search: string }) {
  const [kind] = useKind();
  const [limit, more] = usePages();
  const splitHead = (
    <>
      <th>Profile</th>
      <th data-number>Time</th>
      <td data-bar />
      <SplitHeads />
    </>
  );
  const changeHead = (
    <>
      <th>Name</th>
      <th data-number>Calls</th>
      <th data-number>Before</th>
      <th data-number>After</th>
      <th data-number>Change</th>
      <td data-share />
    </>
  );
  return (
    <QueryGate query={useProfileApi("/profile/compare", { profile, against })}>
      {({ per_step, before, after, changes }) => {
        const rows = changes.filter(
          (row) => (kind === "all" || kind === row.kind) && row.name.toLowerCase().includes(search),
        );
        const largest = changes.reduce((most, row) => Math.max(most, Math.abs(row.change_us)), 0) || 1;
        const growth = after.us - before.us;
        const verdict = before.us > 0 && growth !== 0 && (
          <Badge tone={growth > 0 ? "danger" : "success"}>
            {formatShare(Math.abs(growth), before.us)} {growth > 0 ? "longer" : "shorter"}
          </Badge>
        );
        const sides = [
          ["Before", against, before],
          ["After", profile, after],
        ] as const;
        return (
          <ScrollArea className={styles.cards}>
            <Card
              title={per_step ? "Mean step" : "Whole traces, as one marks no steps"}
              badges={verdict}
              className={styles.wide}
              flush
            >
              <div className={styles.across}>
                <Table label="Step times" head={splitHead}>
                  {sides.map(([side, name, split]) => (
                    <tr key={side}>
                      <td data-name title={name}>
                        <span className={styles.muted}>{side}:</span> {name}
                      </td>
                      <td data-number>{formatUs(split.us)}</td>
                      <td data-bar>
                        <SplitBar split={split} full={Math.max(before.us, after.us)} />
                      </td>
                      <SplitCells split={split} />
                    </tr>
                  ))}
                  <tr>
                    <td className={styles.muted}>Change</td>
                    <td data-number>{signed(growth)}</td>
                    <td />
                    {PARTS.map(({ key }) => (
                      <td key={key} data-number>
                        {signed(after[key] - before[key])}
                      </td>
                    ))}
                  </tr>
                </Table>
              </div>
            </Card>
            <Card
              title={`Self time ${per_step ? "per step" : "in the whole trace"}`}
              className={styles.wide}
              flush
            >
              <div className={styles.across}>
                <Table label="Changes" head={changeHead}>
                  {rows.slice(0, limit).map((row) => (
                    <tr key={`${row.kind} ${row.name}`}>
                      <td data-name title={row.name}>
                        {row.kind === "kernel" && <Badge>Kernel</Badge>}{" "}
                        <TimelineLink
                          place={{ name: row.name, profile: row.after_count ? profile : against }}
                        >
                          <OperatorName name={row.name} />
                        </TimelineLink>{" "}
                        {!row.before_count && <Badge tone="warning">New</Badge>}
                      </td>
                      <td data-number>
                        {[...new Set([row.before_count, row.after_count])]
                          .map((count) => formatNumber(count, 3))
                          .join(" → ")}
                      </td>
                      <td data-number>{formatUs(row.before_us)}</td>
                      <td data-number>{formatUs(row.after_us)}</td>
                      <td data-number>{signed(row.change_us)}</td>
                      <td data-share>
                        <i
                          data-grew={row.change_us > 0}
                          style={{ width: (130 * Math.abs(row.change_us)) / largest }}
                        />
                      </td>
                    </tr>
                  ))}
                </Table>
              </div>
              {rows.length ? more(rows.length) : <p className={styles.more}>Nothing matches.</p>}
            </Card>
          </ScrollArea>
        );
      }}
    </QueryGate>
  );
}
