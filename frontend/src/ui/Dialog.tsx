/** A modal dialog, open for as long as it is rendered. */

import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { classes } from "@/lib/classes";
import { Button } from "./Button";
import { ErrorBoundary } from "./ErrorBoundary";
import styles from "./overlays.module.css";

interface DialogProps {
  title: ReactNode;
  size?: "small" | "large" | "full";
  /** Controls beside the title. */
  actions?: ReactNode;
  footer?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

function show(dialog: HTMLDialogElement | null) {
  const opener = document.activeElement as HTMLElement | null;
  dialog?.showModal();
  (
    dialog?.querySelector<HTMLElement>("input:is([type=text], [type=search]):not([inputmode]), textarea") ??
    dialog
  )?.focus();
  return () => queueMicrotask(() => opener?.focus());
}

export function Dialog({ title, size = "small", actions, footer, onClose, children }: DialogProps) {
  const titleId = useId();
  return (
    <dialog
      ref={show}
      tabIndex={-1}
      aria-labelledby={titleId}
      className={classes(styles.dialog, styles[size])}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      onPointerDown={(event) => event.target === event.currentTarget && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        {actions}
        <Button variant="ghost" small icon={X} aria-label="Close" onClick={onClose} />
      </header>
      <div className={styles.body}>
        <ErrorBoundary>{children}</ErrorBoundary>
      </div>
      {footer && <footer>{footer}</footer>}
    </dialog>
  );
}
