/** The buttons of one chart. */

import {
  ChartSpline,
  Ellipsis,
  FileImage,
  Layers,
  Link2,
  Pin,
  Sheet,
  Spline,
  Trash2,
  ZoomOut,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { savePng, saveSvg } from "@/lib/save";
import { updateUrl } from "@/state/url";
import { IconButton, Menu, MenuHeading, MenuItem } from "@/ui";
import { type ChartSpec, combinedId, derivedTag, MAX_TAGS_IN_CHART } from "./charts";
import { AUTO_SMOOTHING } from "./curves";
import {
  READINGS,
  type ReadAs,
  useBand,
  useDerived,
  useListed,
  useOpenChart,
  usePins,
  useSmoothing,
} from "./settings";
import { TagPicker } from "./TagPicker";
import type { ChartState } from "./useChart";
import { useDownload } from "./useDownload";

/** The chart with more tags is pinned. One that was combined already gives way to it. */
function CombineTags({ chart, onClose }: { chart: ChartSpec; onClose(): void }) {
  const [pins] = usePins();
  const [open] = useOpenChart();
  function combine(tags: readonly string[]) {
    const id = combinedId(tags);
    const others = pins.filter((pin) => pin !== id && (pin !== chart.id || chart.tags.length === 1));
    updateUrl({ pin: [id, ...others], open: open ? id : null });
  }
  return (
    <TagPicker
      title="Tags in one chart"
      initial={chart.tags}
      most={MAX_TAGS_IN_CHART}
      onPick={combine}
      onClose={onClose}
    />
  );
}

interface ChartActionsProps {
  chart: ChartSpec;
  state: ChartState;
  children?: ReactNode;
}

export function ChartActions({ chart, state, children }: ChartActionsProps) {
  const { figure, zoom, hasOwnZoom, setZoom, shareZoom, toggleLogY, grouped, readAs, switched } = state;
  const [pinned, togglePin] = useListed("pin", chart.id);
  const [combining, setCombining] = useState(false);
  const [smoothing] = useSmoothing();
  const [band] = useBand();
  const { download, failure } = useDownload();

  async function savePicture(format: "svg" | "png") {
    const { toSvg } = await import("@/charts/line/toSvg");
    const spread = band === "range" ? "mean, minimum to maximum" : "mean ± standard deviation";
    const smoothed = figure.traces.some(({ raw }) => raw);
    const note = [grouped && spread, smoothed && `smoothing ${smoothing ?? AUTO_SMOOTHING}`]
      .filter(Boolean)
      .join(";  ");
    await (format === "svg" ? saveSvg : savePng)(toSvg(figure, note), `${chart.title}.${format}`);
  }

  const [derived, setDerived] = useDerived();
  const otherDerived = derived.filter((each) => derivedTag(each) !== chart.id);
  const empty = !figure.traces.length;
  return (
    <>
      {zoom && (
        <IconButton icon={ZoomOut} label="Reset zoom" small data-lasting onClick={() => setZoom(undefined)} />
      )}
      <IconButton
        icon={Spline}
        label="Log scale for this chart"
        small
        pressed={figure.logY}
        onClick={toggleLogY}
      />
      <IconButton
        icon={Pin}
        label="Pin"
        tooltip={pinned ? "Unpin" : "Pin to the top"}
        small
        pressed={pinned}
        onClick={togglePin}
      />
      {children}
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More" small />}>
        <MenuItem icon={Layers} onClick={() => setCombining(true)}>
          Combine with other tags…
        </MenuItem>
        <MenuItem icon={Link2} disabled={!hasOwnZoom} onClick={shareZoom}>
          Zoom all charts like this
        </MenuItem>
        <MenuItem icon={ChartSpline} disabled={empty} onClick={() => savePicture("svg")}>
          Save as SVG
        </MenuItem>
        <MenuItem icon={FileImage} disabled={empty} onClick={() => savePicture("png")}>
          Save as PNG
        </MenuItem>
        <MenuItem icon={Sheet} disabled={empty} onClick={() => download("csv", chart.tags, readAs)}>
          Save points as CSV
        </MenuItem>
        {otherDerived.length < derived.length && (
          <MenuItem icon={Trash2} onClick={() => setDerived(otherDerived)}>
            Remove this derived curve
          </MenuItem>
        )}
        <MenuHeading>Steps that go back</MenuHeading>
        {Object.entries(READINGS).map(([way, title]) => (
          <MenuItem key={way} checked={way === readAs} onClick={() => state.setReadAs(way as ReadAs)}>
            {title}
          </MenuItem>
        ))}
        <MenuHeading>X axis of this chart</MenuHeading>
        <MenuItem checked={switched === true} disabled={switched === undefined} onClick={state.toggleAxis}>
          {chart.xTag ?? "Write order"} in place of steps
        </MenuItem>
      </Menu>
      {combining && <CombineTags chart={chart} onClose={() => setCombining(false)} />}
      {failure}
    </>
  );
}
