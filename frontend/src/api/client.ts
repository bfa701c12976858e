/** Call /api/v1 by relative URLs, so that the page works under any proxy prefix. */
import type { components, paths } from "./schema";

const ROOT = "api/v1";
export const MAX_URL_LENGTH = 1500;

type Routes = { [P in keyof paths as P extends `/${typeof ROOT}${infer Rest}` ? Rest : P]: paths[P] };
type Json<Operation> = Operation extends {
  responses: { 200: { content: { "application/json": infer Body } } };
}
  ? Body
  : never;
type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export type Path = keyof Routes;
export type Answer<P extends Path, M extends Method = "GET"> = Json<Routes[P][Lowercase<M>]>;
/** What a query of this path gives, whether it is asked by GET or by POST. */
export type QueryAnswer<P extends Path> = Answer<P, "GET" | "POST">;
export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

type Body<Operation> = Operation extends { requestBody: { content: { "application/json": infer Given } } }
  ? Given
  : never;
type Query<Operation> = Operation extends { parameters: { query?: infer Given } }
  ? NonNullable<Given>
  : never;
type OneOrMany<Value> = Value extends (infer Item)[] ? Item | readonly Item[] : Value;
/** One item stands for a list of one, and null leaves a parameter out. */
type Loose<Given> = [Given] extends [never]
  ? Record<string, never>
  : { [Key in keyof Given]: OneOrMany<Given[Key]> | (undefined extends Given[Key] ? null : never) };

export type Params<P extends Path> = Loose<
  Query<Routes[P]["get"]> | (Routes[P] extends { get: object } ? never : Body<Routes[P]["post"]>)
>;

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
    /** The HTTP status, or 0 when the server did not answer. */
    readonly status: number,
  ) {
    super(message);
  }
}

export function apiUrl<P extends Path>(path: P, params?: Params<P>): string {
  // The page shows trainings throughout. A route that has no runs ignores this.
  // Graphs stay with their folders, as their ids, which links hold, follow from those.
  const query = new URLSearchParams(path.startsWith("/graphs") ? {} : { by: "training" });
  for (const [key, value] of Object.entries(params ?? {})) {
    for (const item of [value ?? []].flat()) query.append(key, String(item));
  }
  return `${ROOT}${path}?${query}`;
}

/** A `url` from the API starts at the server's root, which a proxy may have moved. */
export function relativeUrl(url: string): string {
  return url.slice(url.lastIndexOf(`/${ROOT}/`, url.indexOf("?")) + 1);
}

// A page that is refused straight after a reload would otherwise reload for ever.
const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
let mayReload = navigation?.type !== "reload";

/** The server shows its login page at this same address, and comes back to it afterwards. */
function logInAgain(): void {
  if (mayReload) location.reload();
  mayReload = false;
}

async function fetchOk(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((error) => {
    throw init.signal?.aborted ? error : new ApiError("The server did not answer.", "unreachable", 0);
  });
  mayReload ||= response.ok;
  if (response.ok) return response;
  if (response.status === 401) logInAgain();
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? `The server answered with status ${response.status}.`;
  throw new ApiError(message, error?.code ?? "http", response.status);
}

function withBody(method: Method, body: unknown): RequestInit {
  // No other site can send the second header, so the server trusts it when a proxy hides the origin.
  const headers = { "Content-Type": "application/json", "X-Requested-With": "MindView" };
  return { method, headers, body: JSON.stringify(body) };
}

/** Ask by GET, or by POST when the parameters outgrow a URL. For answers that are not JSON. */
export function requestRaw<P extends Path>(
  path: P,
  params?: Params<P>,
  signal?: AbortSignal,
): Promise<Response> {
  const url = apiUrl(path, params);
  if (url.length <= MAX_URL_LENGTH) return fetchOk(url, { signal });
  const given = Object.fromEntries(Object.entries(params ?? {}).filter(([, value]) => value != null));
  return fetchOk(apiUrl(path), { ...withBody("POST", given), signal });
}

export async function request<P extends Path>(
  path: P,
  params?: Params<P>,
  signal?: AbortSignal,
): Promise<QueryAnswer<P>> {
  return (await requestRaw(path, params, signal)).json();
}

/** Send a JSON body, to change something or to ask with nested parameters. */
export async function send<P extends Path, M extends Exclude<Method, "GET">>(
  method: M,
  path: P,
  body: Loose<Body<Routes[P][Lowercase<M>]>>,
): Promise<Answer<P, M>> {
  return (await fetchOk(apiUrl(path), withBody(method, body))).json();
}
