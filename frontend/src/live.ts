// A run as it is now, whether it is under way or long finished.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { getView, watch } from "./api";
import { useLoad } from "./hooks";
import type { CaseView, Claim, Evidence, Input, Result, RunEvent, Speaking, StoredEvent, Turn, View } from "./types";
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
const REFRESH = 600;

function heard(feed: Feed, event: RunEvent): Feed {
  if (event.type === "end") return { ...feed, speaking: [], progress: "", ended: true };
  if (event.type === "progress" && event.seat) {
    const text = event.text.replace(`${event.seat} `, "");
    const earlier = (feed.readings[event.seat] ?? []).filter((line) => line !== text);
    return { ...feed, readings: { ...feed.readings, [event.seat]: [...earlier, text] } };
  }
  if (event.type === "progress") return { ...feed, progress: event.text };
  if (event.type !== "speaking") return { ...feed, events: [...feed.events, event] };
  const others = feed.speaking.filter((each) => each.call !== event.call);
  return { ...feed, speaking: event.done ? others : [...others, event].sort((a, b) => a.call.localeCompare(b.call)) };
}

/** The result is also read again when the `state` of its case changes. */
export function useLive(id: string, state?: string) {
  const [feed, setFeed] = useState(QUIET);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    setFeed(QUIET);
    return watch(
      id,
      (event) => setFeed((now) => heard(now, event)),
      (connected) => setFeed((now) => ({ ...now, connected, speaking: [] })),
    );
  }, [id, attempt]);
  // The result is read again for as long as events may come, and once more after the last.
  const { value: view, error } = useLoad(() => getView(id), [id, feed.ended, state], {
    every: feed.ended ? 0 : REFRESH,
  });
  return { view, error, feed, restart: () => setAttempt((n) => n + 1) };
}
