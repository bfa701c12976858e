/** What is shown below the timeline: a span's details, or the summary of a range. */
import { Focus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Schema } from "@/api/client";
import { Facts } from "@/charts";
import { formatCount, plural } from "@/lib/format";
import { useDebounced } from "@/lib/hooks";
import { updateUrl } from "@/state/url";
import { IconButton, QueryGate } from "@/ui";
import { formatUs, NO_MATCHES, stretchOf, useProfileApi, windowOn } from "../profile";
import { Table } from "../Table";
import type { Selection } from "./draw";
import styles from "./timeline.module.css";

interface PanelProps {
  label: string;
  title?: string;
  onZoom(): void;
  onClose(): void;
  children: ReactNode;
}

function Panel({ label, title = label, onZoom, onClose, children }: PanelProps) {
  return (
    <section aria-label={label} className={styles.panel}>
      <header>
        <h3 title={title} aria-live="polite">
          {title}
        </h3>
        <IconButton icon={Focus} label="Zoom to it" tooltip="Zoom to it (F)" onClick={onZoom} />
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div>{children}</div>
    </section>
  );
}

interface SpanPanelProps {
  query: { data: Schema<"SpanDetails"> | undefined; error: unknown };
  onFit(span: number): void;
  onClose(): void;
}

export function SpanPanel({ query, onFit, onClose }: SpanPanelProps) {
  const { data } = query;
  const link = ({ span, name }: Schema<"Span">) => (
    <button type="button" className={styles.link} title={name} onClick={() => onFit(span)}>
      {name}
    </button>
  );
  return (
    <Panel
      label="Span"
      title={data?.name}
      onZoom={() => data && updateUrl(windowOn(stretchOf(data), 0.15))}
      onClose={onClose}
    >
      <QueryGate query={query}>
        {(span) => (
          <div className={styles.columns}>
            <Facts
              look="text"
              facts={{
                Duration: formatUs(span.us, 7),
                "Self time": formatUs(span.self_us, 7),
                Start: formatUs(span.start_us, 13),
                Category: span.category || null,
                Lane: span.lane,
                Inside: span.parent && link(span.parent),
                "Input shape": span.shape || null,
                Module: span.module || null,
                "Source line": span.source || null,
              }}
            />
            {span.links.length > 0 && (
              <div>
                <h4>
                  {span.link_count > span.links.length
                    ? `The first ${span.links.length} of ${plural(span.link_count, "link")}`
                    : "Links"}
                </h4>
                <ul>
                  {span.links.map(({ source, target }) => {
                    const comes = target.span === span.span;
                    return (
                      <li key={`${source.span} ${target.span}`}>
                        <span>{comes ? "From" : "To"}</span>
                        {link(comes ? source : target)}
                        <span>
                          {formatUs(target.start_us - source.start_us)} {comes ? "before" : "later"}
                        </span>
                      </li>
                    );
                  })}
                </ul>
              </div>
            )}
            {span.args.length > 0 && (
              <div>
                <h4>Arguments</h4>
                <Facts look="text" facts={span.args as [string, string][]} />
              </div>
            )}
          </div>
        )}
      </QueryGate>
    </Panel>
  );
}

export function RangePanel({
  trace,
  selection,
  onClose,
}: {
  trace: string;
  selection: Selection;
  onClose(): void;
}) {
  const { time, lanes } = useDebounced(selection, 100);
  const query = useProfileApi("/profile/range", {
    trace,
    start_us: time[0],
    end_us: time[1],
    first_lane: lanes?.[0],
    last_lane: lanes?.[1],
  });
  const { spans, names, rows } = query.data ?? {};
  const where = lanes ? plural(lanes[1] - lanes[0] + 1, "lane") : "all lanes";
  const cut =
    names && rows && names > rows.length
      ? `; the ${rows.length} costliest of ${formatCount(names)} names`
      : "";
  const head = (
    <>
      <th>Name</th>
      <th>Category</th>
      <th data-number>Count</th>
      <th data-number>Total in the range</th>
      <th data-number>Self</th>
    </>
  );
  return (
    <Panel
      label="Range"
      title={`${formatUs(time[1] - time[0], 4)} in ${where}${spans === undefined ? "" : `: ${plural(spans, "span")}${cut}`}`}
      onZoom={() => updateUrl(windowOn(time, 0.15))}
      onClose={onClose}
    >
      <QueryGate query={query}>
        {({ rows }) => (
          <Table label="Spans in the range" head={head}>
            {rows.map(({ name, category, count, total_us, self_us }) => (
              <tr key={`${category} ${name}`}>
                <td data-name>
                  <button
                    type="button"
                    className={styles.link}
                    title={name}
                    onClick={() => updateUrl({ ...NO_MATCHES, name })}
                  >
                    {name}
                  </button>
                </td>
                <td>{category}</td>
                <td data-number>{formatCount(count)}</td>
                <td data-number>{formatUs(total_us)}</td>
                <td data-number>{formatUs(self_us)}</td>
              </tr>
            ))}
          </Table>
        )}
      </QueryGate>
    </Panel>
  );
}
