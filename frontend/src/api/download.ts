/** Let the browser stream an answer to a file, however large it is. */
import { saveUrl } from "@/lib/save";
import { apiUrl, MAX_URL_LENGTH, type Params, type Path, requestRaw } from "./client";

export async function download<P extends Path>(path: P, params: Params<P>): Promise<void> {
  // A download hides the server's reason for a refusal, so ask first, and hang up once the answer begins.
  await (await requestRaw(path, params)).body?.cancel();
  const url = apiUrl(path, params);
  if (url.length <= MAX_URL_LENGTH) return saveUrl(url);
  const form = Object.assign(document.createElement("form"), { method: "post", action: apiUrl(path) });
  for (const [name, value] of new URL(url, location.href).searchParams) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  form.submit();
  form.remove();
}
