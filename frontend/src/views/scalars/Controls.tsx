/** The controls that act on every chart. */

import { Download, SlidersHorizontal, X } from "lucide-react";
import { useState } from "react";
import { formatDuration, formatNumber, formatTime } from "@/lib/format";
import { useRuns } from "@/runs/useRuns";
import { updateUrl } from "@/state/url";
import {
  Button,
  Field,
  IconButton,
  Menu,
  MenuHeading,
  MenuItem,
  Popover,
  Segmented,
  Select,
  Slider,
  Switch,
  TextInput,
} from "@/ui";
import { AUTO_SMOOTHING, MIN_SMOOTHED_POINTS } from "./curves";
import styles from "./scalars.module.css";
import * as settings from "./settings";
import { TagPicker } from "./TagPicker";
import { FORMATS, type Format, useDownload } from "./useDownload";

const SIZES = [
  { value: "small", label: "Small" },
  { value: "medium", label: "Medium" },
  { value: "large", label: "Large" },
] as const;

function Smoothing() {
  const [weight, setWeight] = settings.useSmoothing();
  const [draft, setDraft] = useState<string>();
  const valid = (typed: string) => Number(typed) >= 0 && Number(typed) <= settings.MAX_SMOOTHING;
  return (
    <Field label="Smoothing">
      <Slider
        label="Smoothing"
        min={0}
        max={0.99}
        step={0.01}
        value={weight ?? AUTO_SMOOTHING}
        onChange={setWeight}
      />
      <TextInput
        label="Weight of the moving average"
        inputMode="decimal"
        className={styles.weight}
        value={draft ?? String(weight ?? "")}
        placeholder="auto"
        title={`Left empty: ${AUTO_SMOOTHING} for curves of ${MIN_SMOOTHED_POINTS} points or more, and none for shorter ones`}
        invalid={draft !== undefined && !valid(draft)}
        onBlur={() => setDraft(undefined)}
        onChange={(typed) => {
          setDraft(typed);
          if (valid(typed)) setWeight(typed.trim() ? Number(typed) : null);
        }}
      />
    </Field>
  );
}

function XAxis() {
  const { axis, tag } = settings.useXAxis();
  const [picking, setPicking] = useState(false);
  const options = [
    ...Object.entries(settings.AXES).map(([value, { label }]) => ({ value, label })),
    ...(tag ? [{ value: "tag", label: tag }] : []),
    { value: "pick", label: "A scalar…" },
  ];
  return (
    <Field label="X axis">
      <Select
        label="X axis"
        value={tag ? "tag" : axis}
        options={options}
        onChange={(value) =>
          value === "pick" ? setPicking(true) : settings.setXAxis(value as settings.Axis)
        }
      />
      {picking && (
        <TagPicker
          title="Scalar for the x axis"
          most={1}
          onPick={([picked]) => settings.setXAxis("step", picked)}
          onClose={() => setPicking(false)}
        />
      )}
    </Field>
  );
}

export function AxisControls() {
  const [logY] = settings.useLogY();
  const [ignoreOutliers, setIgnoreOutliers] = settings.useIgnoreOutliers();
  return (
    <>
      <Smoothing />
      <XAxis />
      <Switch
        label="Log scale"
        checked={logY}
        onChange={(on) => updateUrl({ log: on ? 1 : null, other_scale: null })}
      />
      <Switch label="Ignore outliers" checked={ignoreOutliers} onChange={setIgnoreOutliers} />
    </>
  );
}

/** What narrows every chart just now, each with a way out. */
export function Narrowings() {
  const [range, setRange] = settings.useSharedRange();
  const focus = settings.useFocus();
  const { labelOf } = useRuns();
  const { axis, tag } = settings.useXAxis();
  const format = {
    step: (end: number) => formatNumber(end, 7),
    write: (end: number) => formatNumber(end, 7),
    relative: formatDuration,
    wall_time: formatTime,
  }[axis];
  const chip = (label: string, hint: string, clear: () => void) => (
    <Button small title={hint} className={styles.chip} onClick={clear}>
      <span>{label}</span>
      <X size={13} />
    </Button>
  );
  return (
    <>
      {range &&
        chip(
          `${tag || settings.AXES[axis].label} ${range.map(format).join(" to ")}`,
          "Zoom all charts out",
          () => setRange(undefined),
        )}
      {focus &&
        chip(`Focus on ${labelOf(focus)}`, "Show all runs alike", () => updateUrl({ focus: null, at: null }))}
    </>
  );
}

export function Options() {
  const [logX, setLogX] = settings.useLogX();
  const [findings, setFindings] = settings.useShowFindings();
  const [drawAll, setDrawAll] = settings.useDrawAll();
  const [size, setSize] = settings.useCardSize();
  return (
    <Popover align="end" trigger={<IconButton icon={SlidersHorizontal} label="Chart options" />}>
      <Field label="Chart size">
        <Segmented label="Chart size" value={size} options={SIZES} onChange={setSize} />
      </Field>
      <Switch label="Logarithmic x axis" checked={logX} onChange={setLogX} />
      <Switch label="Draw every run, however many" checked={drawAll} onChange={setDrawAll} />
      <Switch label="Mark findings" checked={findings} onChange={setFindings} />
    </Popover>
  );
}

/** `tags` is undefined for all of them. */
export function DownloadMenu({ tags }: { tags?: readonly string[] }) {
  const { selected } = useRuns();
  const { download, starting, failure } = useDownload();
  const disabled = starting || !selected.length || tags?.length === 0;
  return (
    <>
      <Menu align="end" trigger={<IconButton icon={Download} label="Download" disabled={disabled} />}>
        <MenuHeading>Every point of the selected runs{tags && " and matching tags"}</MenuHeading>
        {Object.entries(FORMATS).map(([format, name]) => (
          <MenuItem key={format} onClick={() => download(format as Format, tags)}>
            {name}
          </MenuItem>
        ))}
      </Menu>
      {failure}
    </>
  );
}
