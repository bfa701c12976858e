/** The loss landscapes of the selected runs, side by side. */
import { useMemo } from "react";
import { useApi } from "@/api/useApi";
import { matcher } from "@/lib/names";
import { CameraButtons } from "@/orbit/CameraButtons";
import { useCamera } from "@/orbit/useCamera";
import { TagGate, TagSearch, useTagSearch } from "@/runs/tags";
import { useRuns } from "@/runs/useRuns";
import { flag, number, oneOf, text, useUrlState } from "@/state/url";
import { CardGrid, Field, Segmented, Select, Slider, Spacer, Switch, Toolbar } from "@/ui";
import { intervalOf, LandscapeCard } from "./LandscapeCard";
import styles from "./landscapes.module.css";
import { type Look, MODES, SURFACE_CAMERA } from "./look";
import { hasWebGL } from "./webgl";

const BANDS = { min: 4, max: 40 };

export default function LandscapesView() {
  const { data, error } = useApi("/landscapes", { run: useRuns().param });
  const [search] = useTagSearch();
  const [wanted, setMode] = useUrlState("mode", oneOf(...MODES.map(({ value }) => value)));
  const [chosen, choose] = useUrlState("interval", text());
  const [bands, setBands] = useUrlState("levels", number(14, BANDS.min, BANDS.max));
  const [log, setLog] = useUrlState("log", flag(false));
  const [showPath, setShowPath] = useUrlState("path", flag(true));
  const fallsBack = wanted === "3d" && !hasWebGL();
  const look: Look = { mode: fallsBack ? "contour" : wanted, bands: Math.round(bands), log, showPath };

  const matching = useMemo(() => {
    const matches = matcher(search);
    return data?.landscapes.filter((each) => matches(each.tag) || matches(intervalOf(each))) ?? [];
  }, [data, search]);
  const intervals = [...new Set(matching.map(intervalOf))];
  const interval = intervals.includes(chosen) ? chosen : "";
  const shown = useMemo(
    () => matching.filter((each) => !interval || intervalOf(each) === interval),
    [matching, interval],
  );
  const tags = { all: data?.landscapes.map(({ tag }) => tag), matching: intervals, error };

  return (
    <>
      <Toolbar>
        <TagSearch />
        <Segmented label="Picture" value={wanted} options={MODES} onChange={setMode} />
        <Select
          label="Interval"
          value={interval}
          options={[{ value: "", label: "All intervals" }, ...intervals]}
          onChange={choose}
        />
        <Switch label="Training path" checked={showPath} onChange={setShowPath} />
        <Switch label="Log scale" checked={log} onChange={setLog} />
        {look.mode === "contour" && (
          <Field label="Levels">
            <Slider label="Levels" {...BANDS} value={look.bands} readout={look.bands} onChange={setBands} />
          </Field>
        )}
        {look.mode === "3d" && <SurfaceButtons />}
      </Toolbar>
      {fallsBack && (
        <p role="status" className={styles.notice}>
          3D needs WebGL 2, which this browser lacks or has turned off. These contours show the same data.
        </p>
      )}
      <TagGate tags={tags} noun="loss landscapes">
        <CardGrid
          items={shown}
          tagOf={({ tag }) => tag}
          keyOf={({ run, tag }) => JSON.stringify([run, tag])}
          cardHeight={shown.length > 2 ? 390 : 500}
          minCardWidth={420}
          renderCard={(landscape) => <LandscapeCard landscape={landscape} look={look} />}
        />
      </TagGate>
    </>
  );
}

function SurfaceButtons() {
  return (
    <>
      <Spacer />
      <span className={styles.hint}>Drag to turn</span>
      <CameraButtons {...useCamera(SURFACE_CAMERA)} />
    </>
  );
}
