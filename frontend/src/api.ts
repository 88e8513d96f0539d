// Talking to the server or, on a static site, reading the files that stand in for it.
import type { Call, Evidence, Passage, RunEvent, RunSummary, View } from "./types";

export const isSite = document.documentElement.hasAttribute("data-site");

/** Provider keys stay in this variable, so a reload forgets them. */
export const keys = new Map<string, string>();

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  const token = sessionStorage.getItem("token");
  if (token && !isSite) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { ...init, headers }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.error ?? `The server answered with status ${response.status}.`, response.status);
}

export const get = async <T>(path: string): Promise<T> => (await request(path)).json();

export async function send<T = { id: string }>(path: string, body: unknown = {}, method = "POST"): Promise<T> {
  const given = [...keys]
    .filter(([, key]) => key)
    .map(([provider, key]) => `${provider}=${key}`)
    .join(",");
  if (/[^ -~]/.test(given)) throw new Error("The key holds characters that no key has. Copy it again.");
  const headers = { "Content-Type": "application/json", "X-Provider-Key": given };
  return (await request(`api/${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

const about = (id: string, part: string) =>
  isSite ? `data/${encodeURIComponent(id)}-${part}.json` : `api/runs/${encodeURIComponent(id)}/${part}`;

export const getRuns = () => get<RunSummary[]>(isSite ? "data/runs.json" : "api/runs");
export const getView = (id: string) => get<View>(about(id, "view"));
export const getCalls = (id: string) => get<Call[]>(about(id, "calls"));

export async function getPassage(id: string, { source, start, end }: Evidence): Promise<Passage | undefined> {
  if (isSite) return (await get<Record<string, Passage>>(about(id, "passages")))[`${source}:${start}:${end}`];
  return get(`${about(id, "passage")}?${new URLSearchParams({ source, start: `${start}`, end: `${end}` })}`);
}

export async function download(id: string, format: string) {
  save(
    await (await request(`${about(id, "export")}?format=${format}`)).blob(),
    `rebut-${id}.${format.replace("markdown", "md")}`,
  );
}

export function save(content: Blob, name: string) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/** Each batch of a run's events, or null on losing the connection. EventSource cannot send a token, so this is by hand. */
export async function* watch(id: string, signal: AbortSignal): AsyncGenerator<RunEvent[] | null> {
  if (isSite) return yield await get(about(id, "events"));
  let last = "-1";
  while (!signal.aborted) {
    try {
      const response = await request(about(id, "events"), { signal, headers: { "Last-Event-ID": last } });
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
      for (let pending = "", read = await reader.read(); !read.done; read = await reader.read()) {
        const frames = (pending + read.value).split("\n\n");
        pending = frames.pop()!;
        const events: RunEvent[] = [];
        for (const line of frames.flatMap((frame) => frame.split("\n"))) {
          if (line.startsWith("id: ")) last = line.slice(4);
          if (line.startsWith("data: ")) events.push(JSON.parse(line.slice(6)));
        }
        yield events;
        if (events.some((event) => event.type === "end")) return;
      }
    } catch (error) {
      if (signal.aborted || (error instanceof Refusal && error.status < 500)) return;
    }
    yield null;
    await new Promise((wake) => setTimeout(wake, 1_000));
  }
}
