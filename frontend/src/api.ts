// Talking to the server or, on a static site, reading the files that stand in for it.
import { EventSource } from "eventsource";
import { ask, keepToken, keys, token } from "./session";
import type {
  Call,
  CaseView,
  DraftText,
  Evidence,
  ListedCase,
  ListedRun,
  PagePicture,
  Passage,
  Problem,
  Progress,
  RunEvent,
  RunRef,
  View,
} from "./types";
import { hasWords } from "./words";

export const isSite = document.documentElement.hasAttribute("data-site");
export const isRecording = document.documentElement.hasAttribute("data-recording");

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** The provider whose key is missing, if that is the cause. */
    readonly provider?: string | null,
  ) {
    super(message);
  }
}

/** Whether trying again may help: the server could not be reached, or had trouble of its own. */
export const isTemporary = (error: unknown) => !(error instanceof Refusal) || error.status >= 500;

async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  if (!isSite && token() && !headers.has("Authorization")) headers.set("Authorization", `Bearer ${token()}`);
  const response = await fetch(path, { ...init, headers }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401 && !isSite) ask.token();
  const problem: Partial<Problem> = await response.json().catch(() => ({}));
  throw new Refusal(
    problem.error ?? `The server answered with status ${response.status}.`,
    response.status,
    problem.provider,
  );
}

/** Keep a token once the server has accepted it, so that a wrong one never replaces a good one. */
export async function signIn(given: string) {
  const typed = given.replace(/[^ -~]/g, "").trim();
  await request("api/setup", { headers: { Authorization: `Bearer ${typed}` } });
  keepToken(typed);
}

export const get = async <T>(path: string): Promise<T> => (await request(path)).json();

/** The names of the requests that wait for a reply, the newest last. */
const awaited = new Set<string>();

/** How far the server has got with the documents of the newest request that it has not answered. */
export async function getProgress() {
  const key = [...awaited].at(-1);
  const progress = key ? await get<Progress | null>(`api/progress?${new URLSearchParams({ key })}`) : null;
  return key && awaited.has(key) ? progress : null;
}

/** Send a request with the visitor's keys. `once` is its name, by which the server knows a repeat. */
export async function post<T>(path: string, body: unknown, method = "POST", once = ""): Promise<T> {
  const given = [...keys]
    .filter(([, key]) => key)
    .map(([provider, key]) => `${provider}=${key}`)
    .join(",");
  if (/[^ -~]/.test(given)) throw new Refusal("The key holds characters that no key has. Copy it again.", 400);
  const headers = { "Content-Type": "application/json", "X-Provider-Key": given, "Idempotency-Key": once };
  if (once) awaited.add(once);
  const reply = request(`api/${path}`, { method, headers, body: JSON.stringify(body) });
  return (await reply.finally(() => awaited.delete(once))).json();
}

export const randomName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The names of the actions whose reply has not come, by their path. */
const unanswered = new Map<string, string>();

/**
 * Send an action. If the server lacks a key for it, the visitor is asked for theirs. If its reply is lost, sending it again
 * does not do it twice. Name it with `once` for that to hold through a reload too.
 */
export async function send<T = RunRef>(path: string, body: unknown = {}, method = "POST", once?: string): Promise<T> {
  const name = once ?? unanswered.get(path) ?? randomName();
  unanswered.set(path, name);
  try {
    const reply = await post<T>(path, body, method, name);
    unanswered.delete(path);
    return reply;
  } catch (error) {
    if (error instanceof Refusal && error.provider && (await ask.key(error.provider)))
      return send(path, body, method, once);
    throw error;
  }
}

const runPath = (id: string, part: string) =>
  isSite ? `data/${encodeURIComponent(id)}-${part}.json` : `api/runs/${encodeURIComponent(id)}/${part}`;

/** A site has no server to search it, so there the same rules are applied here. */
export async function getRuns({ q = "", format = "", status = "", offset = 0, limit = 200 }): Promise<ListedRun[]> {
  if (!isSite)
    return get(`api/runs?${new URLSearchParams({ q, format, status, offset: `${offset}`, limit: `${limit}` })}`);
  const text = (run: ListedRun) => [run.id, run.question, run.summary, ...run.models].join(" ");
  return (await get<ListedRun[]>("data/runs.json"))
    .filter((run) => ["", run.format].includes(format) && ["", run.status].includes(status) && hasWords(text(run), q))
    .slice(offset, offset + limit);
}

export const getCases = (q: string, offset: number, limit: number) =>
  get<ListedCase[]>(`api/cases?${new URLSearchParams({ q, offset: `${offset}`, limit: `${limit}` })}`);

export const getCase = (id: string) => get<CaseView>(runPath(id, "case"));
/** A current answer is shown as its case now stands, and any other run as it ended. */
export const getView = (id: string) => get<View>(runPath(id, "view") + (isSite ? "" : "?latest=true"));
export const getCalls = (id: string) => get<Call[]>(runPath(id, "calls"));

const placeOf = ({ source, version, start, end }: Evidence) => ({ source, version, start: `${start}`, end: `${end}` });

export async function getPassage(id: string, evidence: Evidence): Promise<Passage | undefined> {
  if (!isSite) return get(`${runPath(id, "passage")}?${new URLSearchParams(placeOf(evidence))}`);
  const passages = await get<Record<string, Passage>>(runPath(id, "passages"));
  const passage = passages[`${evidence.source}:${evidence.start}:${evidence.end}`];
  return passage?.quote === evidence.quote ? passage : undefined; // Another version may have other words there.
}

export const getPagePicture = (id: string, evidence: Evidence, page: number) =>
  get<PagePicture>(`${runPath(id, "page")}?${new URLSearchParams({ ...placeOf(evidence), page: `${page}` })}`);

/** Save a file from the server, under the name that the server gives it. */
async function download(path: string) {
  const response = await request(path);
  const header = response.headers.get("Content-Disposition") ?? "";
  const [, plain = "", encoded] = /filename="([^"]*)"(?:; filename\*=UTF-8''(.+))?/.exec(header) ?? [];
  save(await response.blob(), encoded ? decodeURIComponent(encoded) : plain);
}

export const downloadExport = (id: string, format: string) => download(`${runPath(id, "export")}?format=${format}`);
export const downloadCommented = (id: string) => download(runPath(id, "draft/commented"));
export const getDraft = (id: string) => get<DraftText>(runPath(id, "draft"));

export function save(content: Blob, name: string) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/** Follow a run's events until they end, or until the function that it returns is called. */
export function watch(id: string, hear: (event: RunEvent) => void, connected: (is: boolean) => void): () => void {
  if (isSite) {
    get<RunEvent[]>(runPath(id, "events"))
      .catch(() => [])
      .then((events) => [...events, { type: "end", status: null } as const].forEach(hear));
    return () => {};
  }
  // The browser's own EventSource cannot send the access token. This one reconnects whenever the request fails.
  const source = new EventSource(runPath(id, "events"), {
    fetch: (url, init) =>
      request(`${url}`, init as RequestInit).catch((error) => {
        if (!isTemporary(error)) source.close();
        throw error;
      }),
  });
  source.onopen = () => connected(true);
  source.onerror = () => connected(false);
  source.onmessage = ({ data }) => {
    const event: RunEvent = JSON.parse(data);
    if (event.type === "end") source.close();
    hear(event);
  };
  return () => source.close();
}
