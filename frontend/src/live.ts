// A run as it is now, whether it is under way or long finished.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { getView, watch } from "./api";
import type { Claim, Evidence, RunEvent, Speaking, StoredEvent, Turn, View } from "./types";

export interface Feed {
  events: StoredEvent[];
  speaking: Speaking[];
  progress: string;
  connected: boolean;
}

export interface Run<R = unknown> extends View<R>, Feed {
  /** Watch again, after the run was resumed. */
  restart: () => void;
  showPassage: (evidence: Evidence[], claim?: Pick<Claim, "id" | "text">) => void;
  showCalls: (turn: Turn) => void;
}

export const RunContext = createContext<Run | null>(null);
export const useRun = <R>() => useContext(RunContext) as Run<R>;

const QUIET: Feed = { events: [], speaking: [], progress: "", connected: true };
const REFRESH = 600;

function heard(feed: Feed, event: RunEvent): Feed {
  if (event.type === "end") return { ...feed, speaking: [], progress: "" };
  if (event.type === "progress") return { ...feed, progress: event.text };
  if (event.type !== "speaking") return { ...feed, events: [...feed.events, event] };
  const others = feed.speaking.filter((each) => each.call !== event.call);
  return { ...feed, speaking: event.done ? others : [...others, event].sort((a, b) => a.call.localeCompare(b.call)) };
}

export function useLive(id: string) {
  const [view, setView] = useState<View>();
  const [error, setError] = useState<Error>();
  const [feed, setFeed] = useState(QUIET);
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const leaving = new AbortController();
    let watching = true;
    (async () => {
      let now = QUIET;
      for await (const batch of watch(id, leaving.signal)) {
        now = batch ? batch.reduce(heard, { ...now, connected: true }) : { ...now, speaking: [], connected: false };
        if (!leaving.signal.aborted) setFeed(now);
      }
    })()
      .catch(setError)
      .finally(() => (watching = false));

    // The result is read again for as long as events may come, and once more after the last.
    (async () => {
      for (let loaded = false; !leaving.signal.aborted; await new Promise((wake) => setTimeout(wake, REFRESH))) {
        const isLast = !watching;
        try {
          const latest = await getView(id);
          if (!leaving.signal.aborted) setView(latest);
          loaded = true;
        } catch (problem) {
          if (!loaded || isLast) return setError(problem as Error);
        }
        if (isLast) return;
      }
    })();
    return () => leaving.abort();
  }, [id, attempt]);

  return { view, error, feed, restart: () => setAttempt((n) => n + 1) };
}
