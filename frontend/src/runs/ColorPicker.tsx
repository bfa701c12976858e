/** Let the user choose a run's colour. */
import { Palette } from "lucide-react";
import { Button, IconButton, Popover } from "@/ui";
import { PALETTE } from "./colors";
import styles from "./runs.module.css";
import { useRuns } from "./useRuns";

export function ColorPicker({ name }: { name: string }) {
  const { colorOf, setColors } = useRuns();
  const setColor = (color: string | null) => setColors(new Map([[name, color]]));
  return (
    <Popover trigger={<IconButton icon={Palette} label={`Colour of ${name}`} tooltip="Colour" small />}>
      <div className={styles.palette}>
        {PALETTE.map((color) => (
          <button
            key={color}
            type="button"
            aria-label={color}
            aria-pressed={color === colorOf(name)}
            style={{ color }}
            onClick={() => setColor(color)}
          />
        ))}
      </div>
      <div className={styles.custom}>
        <input
          type="color"
          aria-label="Custom colour"
          value={colorOf(name)}
          onChange={(event) => setColor(event.target.value)}
        />
        <Button onClick={() => setColor(null)}>Reset</Button>
      </div>
    </Popover>
  );
}

/** Among more runs than the palette has colours, a few that are shown together may look alike. */
export function DistinctColors() {
  const { selected, colorOf, setColors } = useRuns();
  const distinct = new Set(selected.map(colorOf).filter((color) => PALETTE.includes(color))).size;
  if (selected.length < 2 || selected.length > PALETTE.length || distinct === selected.length) return null;
  return (
    <IconButton
      icon={Palette}
      label="Distinct colours"
      tooltip="Give the selected runs distinct colours"
      small
      onClick={() => setColors(new Map(selected.map((name, index) => [name, PALETTE[index]])))}
    />
  );
}
