/** Each device's memory over time, its peak, and what ran then. */
import { MemoryStick } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Schema } from "@/api/client";
import { openView } from "@/app/ViewLink";
import { Facts } from "@/charts";
import { LineChart } from "@/charts/line/LineChart";
import type { Figure, Zoom } from "@/charts/line/model";
import { formatBytes } from "@/lib/format";
import { rangeOf } from "@/lib/numbers";
import { Card, Empty, QueryGate, ScrollArea, Swatch, Toolbar } from "@/ui";
import { formatUs, NO_PLACE, stretchOf, type Trace, useProfileApi, windowOn } from "./profile";
import styles from "./profiler.module.css";
import { Table } from "./Table";
import { TimelineLink } from "./TimelineLink";

const CURVES = [
  { key: "allocated", label: "Allocated", color: "#5b7fe8" },
  { key: "reserved", label: "Reserved", color: "#e8963c" },
] as const;

export function Memory({ trace, picker }: { trace: Trace; picker: ReactNode }) {
  const [zoom, setZoom] = useState<Zoom>();
  const [start_us, end_us] = zoom?.x.map((ms) => ms * 1000) ?? [];
  const query = useProfileApi("/profile/memory", { trace: trace.name, start_us, end_us, width: 2000 });
  return (
    <>
      {picker && <Toolbar>{picker}</Toolbar>}
      <QueryGate query={query}>
        {({ devices }) =>
          devices.length ? (
            <ScrollArea className={styles.cards}>
              {devices.map((memory) => (
                <Device key={memory.device} {...{ memory, trace, zoom }} onZoom={setZoom} />
              ))}
            </ScrollArea>
          ) : (
            <Empty icon={MemoryStick} title="This trace records no memory">
              Give the profiler <code>profile_memory=True</code>.
            </Empty>
          )
        }
      </QueryGate>
    </>
  );
}

/** A counter as steps, which reach each bucket's extremes. */
function stairs({ time_us, low, high, last }: Schema<"CounterSamples">, endUs: number, unit: number) {
  const points: [unknown, unknown][] = [];
  time_us.forEach((time, at) => {
    const values = low[at] === high[at] ? [last[at]] : [low[at], high[at], last[at]];
    for (const value of at ? [last[at - 1], ...values] : values)
      points.push([Math.max(0, Number(time)), value]);
  });
  if (last.length) points.push([Math.max(endUs, Number(time_us.at(-1))), last.at(-1)]);
  return {
    x: points.map(([time]) => Number(time) / 1000),
    y: points.map(([, value]) => Number(value) / unit),
  };
}

interface DeviceProps {
  memory: Schema<"DeviceMemory">;
  trace: Trace;
  zoom?: Zoom;
  onZoom(zoom?: Zoom): void;
}

function Device({ memory, trace, zoom, onZoom }: DeviceProps) {
  const { device, peak, peak_of, peak_us, running } = memory;
  const [unit, unitName] = peak >= 1e9 ? [1e9, "GB"] : peak >= 1e6 ? [1e6, "MB"] : [1e3, "kB"];
  const title = `${device} memory in ${unitName}, over time in ms`;
  const figure: Figure = useMemo(() => {
    const traces = CURVES.flatMap(({ key, ...look }) =>
      memory[key]
        ? { ...look, owner: key, ...stairs(memory[key], zoom ? zoom.x[1] * 1000 : trace.us, unit) }
        : [],
    );
    const top = 1.05 * rangeOf(...traces.map(({ y }) => y))[1] || 1;
    const fromZero = { x: zoom?.x ?? [0, trace.us / 1000], y: [0, top] } as const;
    return { title, traces, xKind: "number", xLabel: "Time (ms)", zoom: zoom?.y ? zoom : fromZero };
  }, [memory, title, trace.us, unit, zoom]);
  const innermost = running.at(-1);
  const place = {
    ...windowOn(innermost ? stretchOf(innermost) : [peak_us - 500, peak_us + 500], 1),
    span: innermost?.span,
  };
  const markers = figure.traces
    .filter(({ owner }) => owner === peak_of)
    .map((curve) => ({
      trace: curve,
      x: peak_us / 1000,
      text: `Peak: ${formatBytes(peak)}`,
      active: false,
      onClick: () => openView("profiler", { ...NO_PLACE, part: "timeline", ...place }, true),
    }));
  const legend = figure.traces.map(({ label, color }) => (
    <span key={label} className={styles.legend}>
      <Swatch color={color} /> {label}
    </span>
  ));
  const head = (
    <>
      <th>Running at the peak</th>
      <th data-number>Duration</th>
    </>
  );
  return (
    <>
      <Card title={title} badges={legend} className={styles.memory} flush>
        <LineChart figure={figure} markers={markers} onZoom={onZoom} />
      </Card>
      <Card title={`Peak on ${device}`} className={styles.peak}>
        <Facts
          look="ruled"
          facts={{
            [peak_of === "allocated" ? "Allocated" : "Reserved"]: <strong>{formatBytes(peak)}</strong>,
            At: <TimelineLink place={place}>{formatUs(peak_us, 6)}</TimelineLink>,
          }}
        />
        {running.length ? (
          <Table label="Running at the peak" head={head}>
            {running.map((span) => (
              <tr key={span.span}>
                <td data-name title={`${span.name}\n${span.lane}`}>
                  <TimelineLink place={{ span: span.span, ...windowOn(stretchOf(span), 1) }}>
                    {span.name}
                  </TimelineLink>
                </td>
                <td data-number>{formatUs(span.us)}</td>
              </tr>
            ))}
          </Table>
        ) : (
          <p className={styles.note}>No operator was running at the peak.</p>
        )}
      </Card>
    </>
  );
}
