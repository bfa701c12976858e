/** A short hint on hover or keyboard focus. */
import { type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import styles from "./overlays.module.css";
import { place } from "./place";

export function Tooltip({ text, children }: { text: ReactNode; children: ReactNode }) {
  const [anchor, setAnchor] = useState<Element | null>(null);
  const show = (event: SyntheticEvent) => setAnchor(event.currentTarget.firstElementChild);
  const hide = () => setAnchor(null);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!anchor) return;
    // A popover gives the focus back as it closes, and the browser refuses to open another meanwhile.
    const frame = requestAnimationFrame(() => {
      box.current?.togglePopover(true);
      if (box.current) place(box.current, anchor, "center");
    });
    return () => cancelAnimationFrame(frame);
  }, [anchor]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: It only listens to the control inside it.
    <span
      className={styles.anchor}
      onPointerEnter={show}
      onPointerLeave={hide}
      onClick={hide}
      onKeyDown={hide}
      onFocus={(event) => event.target.matches(":focus-visible") && show(event)}
      onBlur={hide}
    >
      {children}
      {anchor &&
        createPortal(
          <div ref={box} role="tooltip" popover="manual" className={styles.tooltip}>
            {text}
          </div>,
          document.body,
        )}
    </span>
  );
}
