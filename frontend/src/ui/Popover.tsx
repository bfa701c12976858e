/** Panels and menus that open from a button. The browser closes them on Escape or a click outside. */

import { Check, type LucideIcon } from "lucide-react";
import {
  type ComponentProps,
  cloneElement,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { classes } from "@/lib/classes";
import { ErrorBoundary } from "./ErrorBoundary";
import styles from "./overlays.module.css";
import { type Align, place } from "./place";

interface PopoverProps extends Omit<ComponentProps<"div">, "children"> {
  /** A Button or IconButton. */
  trigger: ReactElement<ComponentProps<"button">>;
  align?: Align;
  /** Rendered only while open. A function is given `close`. */
  children: ReactNode | ((close: () => void) => ReactNode);
}

export function Popover({ trigger, align = "start", className, children, ...rest }: PopoverProps) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => {
    const [box, anchor] = [panel.current, button.current];
    if (!open || !box || !anchor) return;
    const observer = new ResizeObserver(() => place(box, anchor, align));
    observer.observe(box);
    return () => observer.disconnect();
  }, [open, align]);
  const close = () => panel.current?.hidePopover();
  return (
    <>
      {cloneElement(trigger, { ref: button, popoverTarget: id, "aria-expanded": open })}
      <div
        ref={panel}
        id={id}
        popover="auto"
        className={classes(styles.popover, className)}
        onToggle={(event) => event.target === panel.current && setOpen(event.newState === "open")}
        {...rest}
      >
        {open && <ErrorBoundary>{typeof children === "function" ? children(close) : children}</ErrorBoundary>}
      </div>
    </>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("[role^=menuitem]:enabled")];
  items.at((items.indexOf(event.target as HTMLElement) + step) % items.length)?.focus();
}

const focusFirst = (menu: HTMLElement | null) => menu?.querySelector<HTMLElement>(":enabled")?.focus();

export function Menu({ children, ...rest }: Omit<PopoverProps, "children"> & { children: ReactNode }) {
  return (
    <Popover className={styles.menu} {...rest}>
      <div ref={focusFirst} role="menu" onKeyDown={moveFocus}>
        {children}
      </div>
    </Popover>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  checked?: boolean;
  disabled?: boolean;
  /** Leave the menu open, to tick several items. */
  keepOpen?: boolean;
  onClick(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, checked, disabled, keepOpen, onClick, children }: MenuItemProps) {
  return (
    <button
      type="button"
      {...(checked === undefined
        ? { role: "menuitem" }
        : { role: "menuitemcheckbox", "aria-checked": checked })}
      className={styles.item}
      disabled={disabled}
      onClick={(event) => {
        if (!keepOpen) event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        onClick();
      }}
    >
      {Icon && <Icon size={15} />}
      <span>{children}</span>
      {checked && <Check size={14} />}
    </button>
  );
}

export function MenuHeading({ children }: { children: ReactNode }) {
  return <div className={styles.heading}>{children}</div>;
}
