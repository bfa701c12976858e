/** The tables of operators and of kernels. */
import { ArrowDown, ArrowUp, Download, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { apiUrl } from "@/api/client";
import { formatCount, plural } from "@/lib/format";
import { useDebounced } from "@/lib/hooks";
import { saveUrl } from "@/lib/save";
import { flag, oneOf, text, updateUrl, useUrlState } from "@/state/url";
import { Button, Card, Empty, Field, QueryGate, SearchInput, Segmented, Select, Spacer, Toolbar } from "@/ui";
import { formatShare, formatUs, GROUPINGS, type Trace, useProfileApi } from "./profile";
import styles from "./profiler.module.css";
import { OperatorName, Table, usePages } from "./Table";
import { TimelineLink } from "./TimelineLink";

const ORDERS = ["self_us", "name", "detail", "count", "total_us", "mean_us", "device_us"] as const;
const KINDS = [
  { value: "operator", label: "Operators" },
  { value: "kernel", label: "Kernels" },
] as const;

const LONGEST_ROWS = 6;

const Share = ({ part, whole }: { part: number; whole: number }) => (
  <td data-share>
    <span>{formatShare(part, whole)}</span>
    <i style={{ width: (90 * part) / (whole || 1) }} />
  </td>
);

/** The top of a table, for the overview. */
export function Longest({ trace, kind }: { trace: Trace; kind: "operator" | "kernel" }) {
  const { data } = useProfileApi("/profile/table", { trace: trace.name, kind, limit: LONGEST_ROWS });
  if (!data?.rows.length) return null;
  const title = `Longest ${kind}s`;
  const head = (
    <>
      <th>Name</th>
      <th data-number>{kind === "operator" ? "Self" : "Total"}</th>
      <th data-share>Share</th>
    </>
  );
  return (
    <Card title={title} badges={<span className={styles.legend}>in the whole trace</span>} flush>
      <div className={styles.across}>
        <Table label={title} head={head}>
          {data.rows.map(({ name, self_us }) => (
            <tr key={name}>
              <td data-name title={name}>
                <TimelineLink place={{ name, of: null, detail: null }}>
                  <OperatorName name={name} />
                </TimelineLink>
              </td>
              <td data-number>{formatUs(self_us)}</td>
              <Share part={self_us} whole={data.self_us} />
            </tr>
          ))}
        </Table>
      </div>
    </Card>
  );
}

export function Operators({ trace, picker }: { trace: Trace; picker: ReactNode }) {
  const [kind, setKind] = useUrlState(
    "kind",
    trace.has_operators ? oneOf("operator", "kernel") : oneOf("kernel", "operator"),
  );
  const [by, setBy] = useUrlState("by", oneOf("name", ...trace.groupings));
  const [search, setSearch] = useUrlState("search", text());
  const [sort] = useUrlState("sort", oneOf(...ORDERS));
  const [ascending] = useUrlState("up", flag());
  const [limit, more] = usePages();
  const group = by === "name" ? null : by;
  const params = { trace: trace.name, kind, group, search: useDebounced(search), sort, ascending };
  const query = useProfileApi("/profile/table", { ...params, limit });
  const operators = kind === "operator";
  const launches = operators && trace.device !== null;

  const heading = (order: (typeof ORDERS)[number], label: string, title?: string) => {
    const words = order === "name" || order === "detail";
    const Arrow = ascending ? ArrowUp : ArrowDown;
    const up = order === sort ? !ascending : words;
    return (
      <th
        data-number={words ? undefined : ""}
        aria-sort={order === sort ? (ascending ? "ascending" : "descending") : undefined}
      >
        <button type="button" title={title} onClick={() => updateUrl({ sort: order, up: up ? 1 : null })}>
          {label} {order === sort && <Arrow size={12} />}
        </button>
      </th>
    );
  };
  const head = (
    <>
      {heading("name", operators ? "Operator" : "Kernel")}
      {group && heading("detail", GROUPINGS[group])}
      {heading("count", "Count")}
      {heading("mean_us", "Mean")}
      {launches && heading("device_us", "On the device", "The kernels and copies that it launched")}
      {operators && heading("total_us", "Total")}
      {operators
        ? heading("self_us", "Self", "Without the operators and runtime calls inside it")
        : heading("self_us", "Total")}
      <th data-share>Share</th>
    </>
  );

  return (
    <>
      <Toolbar>
        {picker}
        <Segmented label="Kind" value={kind} options={KINDS} onChange={setKind} />
        {trace.groupings.length > 0 && (
          <Field label="By">
            <Select
              label="By"
              value={by}
              options={[
                { value: "name", label: "Name" },
                ...trace.groupings.map((value) => ({ value, label: GROUPINGS[value] })),
              ]}
              onChange={setBy}
            />
          </Field>
        )}
        <SearchInput label="Search the table" placeholder="Search" value={search} onChange={setSearch} />
        {query.data && (
          <span role="status" className={styles.muted}>
            {plural(query.data.matches, "row")}, {formatUs(query.data.matches_self_us)}{" "}
            {operators ? "of self time" : "in all"}
          </span>
        )}
        <Spacer />
        <Button icon={Download} onClick={() => saveUrl(apiUrl("/profile/table.csv", params))}>
          CSV
        </Button>
      </Toolbar>
      <QueryGate query={query}>
        {({ rows, matches, self_us }) =>
          rows.length ? (
            <div className={styles.sheet}>
              <Table label={operators ? "Operators" : "Kernels"} head={head}>
                {rows.map((row) => (
                  <tr key={`${row.name}\n${row.detail}`}>
                    <td data-name title={row.name}>
                      <TimelineLink
                        place={{ name: row.name, of: group, detail: (group && row.detail) || null }}
                      >
                        <OperatorName name={row.name} />
                      </TimelineLink>
                    </td>
                    {group && (
                      <td data-name title={row.detail}>
                        {row.detail || <span className={styles.muted}>None recorded</span>}
                      </td>
                    )}
                    <td data-number>{formatCount(row.count)}</td>
                    <td data-number>{formatUs(row.total_us / row.count)}</td>
                    {launches && <td data-number>{formatUs(row.device_us)}</td>}
                    {operators && <td data-number>{formatUs(row.total_us)}</td>}
                    <td data-number>{formatUs(row.self_us)}</td>
                    <Share part={row.self_us} whole={self_us} />
                  </tr>
                ))}
              </Table>
              {more(matches)}
            </div>
          ) : params.search ? (
            <Empty icon={SearchX} title={`No ${kind} matches “${params.search}”`} />
          ) : (
            <Empty title={`This trace has no ${kind}s`}>
              Add the {operators ? "CPU" : "device"} to the profiler’s <code>activities</code> to record them.
            </Empty>
          )
        }
      </QueryGate>
    </>
  );
}
