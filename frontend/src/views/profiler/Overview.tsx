/** The findings, and how each step's time divides. */
import { CircleCheck } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import type { Schema } from "@/api/client";
import { Facts, type Frame, Plot } from "@/charts";
import { formatCount, plural } from "@/lib/format";
import { clamp } from "@/lib/numbers";
import { Badge, Card, ScrollArea, Swatch } from "@/ui";
import { Longest } from "./Operators";
import { formatShare, formatUs, rankName, stretchOf, type Trace, windowOn } from "./profile";
import styles from "./profiler.module.css";
import { PARTS, type Split, SplitBar, SplitCells, SplitHeads, splitFacts } from "./splits";
import { Table, usePages } from "./Table";
import { TimelineLink } from "./TimelineLink";

type Finding = Schema<"ProfileFinding">;

const TITLES: Record<Finding["kind"], string> = {
  input_bound: "Waiting for data",
  straggler: "A late rank",
  communication_bound: "Communication is not overlapped",
  launch_bound: "Small launches",
  sync_bound: "Synchronisation",
  host_bound: "The host is busy",
};
const CHART_FROM_STEPS = 12; // With fewer, the table's own bars say it all.
const MAX_BARS = 400;

interface Props {
  traces: Trace[];
  trace: Trace;
  findings: Finding[];
  picker: ReactNode;
}

export function Overview({ traces, trace, findings, picker }: Props) {
  const { mean, steps, device } = trace;
  const title = trace.full_steps ? `Mean of ${plural(trace.full_steps, "step")}` : "Whole trace";
  return (
    <ScrollArea className={styles.cards}>
      <Card title={title} badges={picker}>
        <div className={styles.figures}>
          <div>
            <span>{trace.full_steps ? "Step" : "Time"}</span>
            <strong>{formatUs(mean.us)}</strong>
          </div>
          {PARTS.map(({ key, label, color }) => (
            <div key={key}>
              <span>
                <Swatch color={color} /> {label}
              </span>
              <strong>{formatShare(mean[key], mean.us)}</strong>
              <span>{formatUs(mean[key])}</span>
            </div>
          ))}
        </div>
        <SplitBar split={mean} />
        <p className={styles.note}>
          {device
            ? "Compute is the device’s kernels and copies. Communication and data loading count only where the device does nothing else."
            : "The trace has no device, so compute is the time in operators, and idle is mostly Python between them."}
          {!steps.length &&
            " It marks no steps: give the profiler a schedule and call its step() to see them."}
          {trace.full_steps > 0 &&
            trace.full_steps < steps.length &&
            ` ${plural(steps.length - trace.full_steps, "step")} with next to nothing in it is not counted.`}
        </p>
      </Card>
      <Card title="Trace">
        <Facts
          look="ruled"
          facts={{
            Device: trace.device_name || null,
            Host: trace.host || null,
            Spans: `${formatCount(trace.spans)} in ${formatUs(trace.us)}`,
            "Compute kernels": device && formatUs(device.compute_us),
            "Communication kernels":
              device &&
              `${formatUs(device.communication_us)}${device.communication_us ? `, ${formatUs(device.overlap_us)} overlapped` : ""}`,
            "Idle between kernels": device && formatUs(device.idle_us),
          }}
        />
        <p className={styles.note}>{trace.name}</p>
      </Card>
      <Card title="Findings" className={styles.wide}>
        <Findings findings={findings} />
      </Card>
      <div className={styles.longest}>
        {trace.has_operators && <Longest trace={trace} kind="operator" />}
        {device && <Longest trace={trace} kind="kernel" />}
      </div>
      {traces.length > 1 && (
        <Splits
          title="Ranks"
          column="Rank"
          rows={traces.map((each) => [rankName(each), each.mean, each, each.whole])}
        />
      )}
      {steps.length > 0 && (
        <Splits
          title={traces.length > 1 ? `Steps of ${rankName(trace).toLowerCase()}` : "Steps"}
          column="Step"
          rows={steps.map((step) => [step.name, step, trace, step])}
        >
          {steps.length >= CHART_FROM_STEPS && <StepChart steps={steps} />}
        </Splits>
      )}
    </ScrollArea>
  );
}

function Findings({ findings }: { findings: Finding[] }) {
  if (!findings.length)
    return (
      <p className={styles.healthy}>
        <CircleCheck size={16} /> No findings: little time is lost to data, to other ranks or to an idle
        device.
      </p>
    );
  return (
    <ul className={styles.findings}>
      {findings.map(({ kind, share, message, remedy, trace, start_us, end_us }) => (
        <li key={kind}>
          <h4>
            {TITLES[kind]} <Badge tone="warning">{formatShare(share, 1)} of the time</Badge>
          </h4>
          <p>{message}</p>
          <p>
            {remedy}{" "}
            <TimelineLink place={{ trace, ...windowOn([start_us, end_us], 0.15) }}>
              Show in the timeline
            </TimelineLink>
          </p>
        </li>
      ))}
    </ul>
  );
}

interface SplitsProps {
  title: string;
  column: string;
  rows: [name: string, shown: Split, trace: Trace, place: Split][];
  children?: ReactNode;
}

function Splits({ title, column, rows, children }: SplitsProps) {
  const [limit, more] = usePages(50);
  const full = rows.reduce((longest, [, split]) => Math.max(longest, split.us), 0);
  const head = (
    <>
      <th>{column}</th>
      <th data-number>Time</th>
      <td data-bar />
      <SplitHeads />
    </>
  );
  return (
    <Card title={title} className={styles.wide} flush>
      {children}
      <div className={styles.across}>
        <Table label={title} head={head}>
          {rows.slice(0, limit).map(([name, split, trace, place]) => (
            <tr key={`${name} ${place.start_us}`}>
              <td>
                <TimelineLink place={{ trace: trace.name, ...windowOn(stretchOf(place)) }}>
                  {name}
                </TimelineLink>
              </td>
              <td data-number>{formatUs(split.us)}</td>
              <td data-bar>
                <SplitBar split={split} full={full} />
              </td>
              <SplitCells split={split} />
            </tr>
          ))}
        </Table>
      </div>
      {more(rows.length)}
    </Card>
  );
}

/** Where there are more steps than bars, each bar is the slowest of its steps. */
function StepChart({ steps }: { steps: Split[] }) {
  const size = Math.ceil(steps.length / MAX_BARS);
  const stepAt = useCallback(
    (first: number) => steps.slice(first, first + size).reduce((a, b) => (b.us > a.us ? b : a)),
    [steps, size],
  );
  const bar = useCallback(
    ({ x, y }: Frame, first: number, opacity: number) => {
      const [step, width] = [stepAt(first), x(size) - x(0)];
      let below = 0;
      return PARTS.map(({ key, color }) => {
        const [bottom, top] = [y(below / 1000), y((below + step[key]) / 1000)];
        below += step[key];
        const box = { x: x(first + 0.5), y: top, width: width * 0.85, height: Math.max(0, bottom - top) };
        return <rect key={`${first} ${key}`} {...box} fill={color} opacity={opacity} />;
      });
    },
    [stepAt, size],
  );
  const draw = useCallback(
    (frame: Frame) => steps.map((_, at) => at % size === 0 && bar(frame, at, 0.8)),
    [steps, size, bar],
  );
  return (
    <div className={styles.steps}>
      <Plot
        label="Time of each step"
        x={{ domain: [0.5, steps.length + 0.5], kind: "step", title: "Step of the trace" }}
        y={{ domain: [0, steps.reduce((most, { us }) => Math.max(most, us), 0) / 1000], title: "ms" }}
        draw={draw}
        inspect={(frame, pointer) => {
          const first = size * Math.floor(clamp(frame.x.invert(pointer.x) - 0.5, 0, steps.length - 1) / size);
          const step = stepAt(first);
          const name = size > 1 ? `${step.name}, the slowest of ${size}` : step.name;
          return {
            marks: bar(frame, first, 1),
            readout: <Facts facts={[[name, formatUs(step.us)], ...splitFacts(step)]} />,
          };
        }}
      />
    </div>
  );
}
