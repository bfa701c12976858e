/** Move between views, keeping the state that they share. */
import type { ComponentProps } from "react";
import { currentQuery, navigate, toSearch, type UrlChanges, useSearch } from "@/state/url";

const SHARED_KEYS = [
  "run",
  "hide",
  "runs",
  "filter",
  "color",
  "baseline",
  "curve",
  "tags",
  "where",
  "brush",
  "train_tag",
  "val_tag",
];

/** Each view's own keys as it was left, to restore on return. */
const remembered = new Map<string, string[][]>();

export function rememberView(view: string): void {
  remembered.set(
    view,
    [...currentQuery()].filter(([key]) => key !== "view" && !SHARED_KEYS.includes(key)),
  );
}

/** With `params` the view opens afresh, unless `keep` is set; without, as it was left. */
function viewHref(view: string, params?: UrlChanges, keep = !params): string {
  const shared = [...currentQuery()].filter(([key]) => SHARED_KEYS.includes(key));
  const own = (keep && remembered.get(view)) || [];
  return toSearch(new URLSearchParams([["view", view], ...shared, ...own]), params);
}

export function openView(view: string, params?: UrlChanges, keep?: boolean): void {
  navigate(viewHref(view, params, keep));
}

export function ViewLink({
  view,
  params,
  keep,
  onClick,
  ...rest
}: ComponentProps<"a"> & { view: string; params?: UrlChanges; keep?: boolean }) {
  useSearch();
  return (
    <a
      href={viewHref(view, params, keep)}
      onClick={(event) => {
        onClick?.(event);
        if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        openView(view, params, keep);
      }}
      {...rest}
    />
  );
}
