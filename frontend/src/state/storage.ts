/** The browser's storage, which a page in a frame may be denied. */
export function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
