/** The ranks side by side for each step, with who waits for whom. */
import { Network } from "lucide-react";
import { Badge, Empty, QueryGate } from "@/ui";
import { formatUs, type Profile, rankName, stretchOf, type Trace, useProfileApi, windowOn } from "./profile";
import styles from "./profiler.module.css";
import { SplitBar, SplitCells, SplitHeads } from "./splits";
import { PAGE_ROWS, Table, usePages } from "./Table";
import { TimelineLink } from "./TimelineLink";

const LATE_SHARE = 0.02; // Of the step. Some rank is always last, if only by microseconds.

export function Ranks({ profile, traces }: { profile: Profile; traces: Trace[] }) {
  const query = useProfileApi("/profile/ranks", { profile: profile.name }, traces.length > 1);
  const [limit, more] = usePages(Math.ceil(PAGE_ROWS / traces.length));
  if (traces.length < 2)
    return (
      <Empty icon={Network} title="This profile has one trace">
        Save each rank’s trace in the same folder, and they are shown side by side.
      </Empty>
    );
  const head = (
    <>
      <th>Step</th>
      <th>Rank</th>
      <th data-number>Time</th>
      <td data-bar />
      <SplitHeads />
      <th data-number>In collectives</th>
      <th title="All ranks leave a collective together, so the one that is in it least came last.">
        Waits for
      </th>
    </>
  );
  return (
    <QueryGate query={query}>
      {({ steps }) => {
        const shown = steps.slice(0, limit);
        const full = Math.max(...shown.flatMap(({ ranks }) => ranks.map(({ split }) => split.us)));
        return (
          <div className={styles.sheet}>
            <Table label="Ranks" head={head}>
              {shown.flatMap(({ name, ranks, late }) =>
                ranks.map(({ trace, split, collective_us, waited_us, waited_for, late_us }, at) => (
                  <tr key={`${trace} ${split.start_us}`} data-first={at === 0}>
                    <td>{at === 0 && name}</td>
                    <td>
                      <TimelineLink place={{ trace: traces[trace].name, ...windowOn(stretchOf(split)) }}>
                        {rankName(traces[trace])}
                      </TimelineLink>{" "}
                      {trace === late && late_us > LATE_SHARE * split.us && (
                        <Badge tone="warning">{formatUs(late_us)} late</Badge>
                      )}
                    </td>
                    <td data-number>{formatUs(split.us)}</td>
                    <td data-bar>
                      <SplitBar split={split} full={full} />
                    </td>
                    <SplitCells split={split} />
                    <td data-number>{formatUs(collective_us)}</td>
                    <td>
                      {waited_for == null ? (
                        <span className={styles.muted}>Nobody</span>
                      ) : (
                        `${rankName(traces[waited_for])}: ${formatUs(waited_us)}`
                      )}
                    </td>
                  </tr>
                )),
              )}
            </Table>
            {more(steps.length)}
          </div>
        );
      }}
    </QueryGate>
  );
}
