/** Containers and small marks. */

import type { ComponentProps, ReactNode } from "react";
import { classes } from "@/lib/classes";
import { ErrorBoundary } from "./ErrorBoundary";
import styles from "./layout.module.css";

/** The bar of controls at the top of a view. It wraps when narrow. */
export function Toolbar({ className, ...rest }: ComponentProps<"div">) {
  return <div className={classes(styles.toolbar, className)} {...rest} />;
}

export function Spacer() {
  return <span className={styles.spacer} />;
}

/** Fills the rest of a view, and scrolls. */
export function ScrollArea({ className, ...rest }: ComponentProps<"div">) {
  return <div className={classes(styles.scroll, className)} {...rest} />;
}

interface CardProps extends Omit<ComponentProps<"section">, "title"> {
  title?: ReactNode;
  /** Always shown, after the title. */
  badges?: ReactNode;
  /** Shown on hover and focus, unless pressed. */
  actions?: ReactNode;
  /** No padding around the children. */
  flush?: boolean;
}

export function Card({ title, badges, actions, flush, className, children, ...rest }: CardProps) {
  return (
    <section className={classes(styles.card, className)} {...rest}>
      {title !== undefined && (
        <header>
          <h3 title={typeof title === "string" ? title : undefined}>{title}</h3>
          {badges}
          <div className={styles.actions}>{actions}</div>
        </header>
      )}
      <div className={classes(styles.content, !flush && styles.padded)}>
        <ErrorBoundary>{children}</ErrorBoundary>
      </div>
    </section>
  );
}

interface BadgeProps extends ComponentProps<"span"> {
  tone?: "neutral" | "accent" | "success" | "warning" | "danger";
}

export function Badge({ tone = "neutral", className, ...rest }: BadgeProps) {
  return <span className={classes(styles.badge, styles[tone], className)} {...rest} />;
}

export function Swatch({ color }: { color: string }) {
  return <span className={styles.swatch} style={{ background: color }} />;
}
