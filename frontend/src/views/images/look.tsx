/** Brightness, contrast and sharpness, which all images share. */
import { RotateCcw } from "lucide-react";
import { flag, number, updateUrl, useUrlState } from "@/state/url";
import { Field, IconButton, Slider, Switch } from "@/ui";

const MAX_LEVEL = 4;

const useGain = (key: "brightness" | "contrast") => useUrlState(key, number(1, 0, MAX_LEVEL));
const useSharp = () => useUrlState("sharp", flag(true));

export function useLook() {
  const [[brightness], [contrast], [sharp]] = [useGain("brightness"), useGain("contrast"), useSharp()];
  const plain = brightness === 1 && contrast === 1;
  return { sharp, filter: plain ? undefined : `brightness(${brightness}) contrast(${contrast})` };
}

function LevelSlider({ name, label }: { name: "brightness" | "contrast"; label: string }) {
  const [value, setValue] = useGain(name);
  const readout = `${Math.round(100 * value)}%`;
  return (
    <Field label={label}>
      <Slider {...{ label, value, readout }} min={0} max={MAX_LEVEL} step={0.05} onChange={setValue} />
    </Field>
  );
}

export function LookControls() {
  const [sharp, setSharp] = useSharp();
  return (
    <>
      <LevelSlider name="brightness" label="Brightness" />
      <LevelSlider name="contrast" label="Contrast" />
      <IconButton
        icon={RotateCcw}
        label="Reset brightness and contrast"
        disabled={!useLook().filter}
        onClick={() => updateUrl({ brightness: null, contrast: null })}
      />
      <Switch label="Sharp pixels" checked={sharp} onChange={setSharp} />
    </>
  );
}
