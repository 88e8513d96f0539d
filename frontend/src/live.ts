// A run as it is now, whether it is under way or long finished.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { getView, isSite, watch } from "./api";
import { useLoad } from "./hooks";
import type { CaseView, Claim, Evidence, Input, Result, RunEvent, Speaking, StoredEvent, Turn, View } from "./types";
import { counted } from "./words";
import type { Supposed } from "./working/supposing";

interface Feed {
  events: StoredEvent[];
  speaking: Speaking[];
  progress: string;
  /** What each seat has looked up, oldest first. */
  readings: Record<string, string[]>;
  connected: boolean;
  ended: boolean;
}

export interface Run<R = Result> extends Omit<View, "result">, Feed {
  result: R;
  /** Watch again, after the run was resumed or changed. */
  restart: () => void;
  /** The case that it belongs to, once that is known. */
  case?: CaseView;
  reloadCase: () => void;
  showClaims: (title: string, lead: string, claims: Claim[]) => void;
  showPassage: (evidence: Evidence[], claim?: Pick<Claim, "id" | "text">, input?: Input) => void;
  supposed: Supposed;
  suppose: (figures: Supposed) => void;
  showCalls: (turn: Turn) => void;
}

export const RunContext = createContext<Run | null>(null);
export const useRun = <R = Result>() => useContext(RunContext) as Run<R>;

const QUIET: Feed = { events: [], speaking: [], progress: "", readings: {}, connected: true, ended: false };
const [REFRESH, WHILE_WAITING] = [600, 2_000];

function withEvent(feed: Feed, event: RunEvent): Feed {
  if (event.type === "end") return { ...feed, speaking: [], progress: "", ended: true };
  if (event.type === "progress" && event.seat) {
    const text = event.text.replace(`${event.seat} `, "");
    const earlier = (feed.readings[event.seat] ?? []).filter((line) => line !== text);
    return { ...feed, readings: { ...feed.readings, [event.seat]: [...earlier, text] } };
  }
  if (event.type === "progress") return { ...feed, progress: event.text };
  if (event.type !== "speaking") return { ...feed, events: [...feed.events, event] };
  const others = feed.speaking.filter(({ call }) => call !== event.call);
  return { ...feed, speaking: event.done ? others : [...others, event].sort((a, b) => a.call.localeCompare(b.call)) };
}

/** Follow a run. Its result is also read again when the `state` of its case changes. */
export function useLive(id: string, state?: string) {
  const [feed, setFeed] = useState(QUIET);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    setFeed(QUIET);
    return watch(
      id,
      (event) => setFeed((now) => withEvent(now, event)),
      (connected) => setFeed((now) => ({ ...now, connected, speaking: [] })),
    );
  }, [id, attempt]);
  const restart = () => setAttempt((n) => n + 1);
  // A run that waits for an answer may get it in another tab. The calls made before each wait tell one from the next.
  const [waitsAt, setWaitsAt] = useState<number>();
  let every = 0;
  if (!feed.ended) every = REFRESH;
  else if (waitsAt !== undefined) every = WHILE_WAITING;
  const { value: view, error } = useLoad(() => getView(id), [id, feed.ended, state, waitsAt], { every });
  const callsAtWait = !isSite && feed.ended && view?.result.needs_answer ? view.result.usage.calls : undefined;
  useEffect(() => {
    if (feed.ended && waitsAt !== undefined) restart();
    setWaitsAt(callsAtWait);
  }, [callsAtWait]);
  return { view, error, feed, restart };
}

export const retryNotice = (retries: number) =>
  retries ? `A model's server has failed ${counted(retries, "time")}. Trying again.` : "";

/** Say of work under way that a server is failing, if one is, or else how far it has got. */
export function activity({ speaking, progress }: Feed) {
  return retryNotice(Math.max(0, ...speaking.map(({ retries }) => retries))) || progress || "Working";
}
