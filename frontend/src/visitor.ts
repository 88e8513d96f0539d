// What this browser remembers of its visitor in the Arena: their ballots, and the debates whose result they have seen.
import { useLayoutEffect } from "preact/hooks";
import type { VisitorBallot } from "./types";

type Memory = Record<string, VisitorBallot | "seen">;

const recall = (): Memory => JSON.parse(localStorage.getItem("debates") ?? "{}");

export function remember(run: string, what: Memory[string]) {
  localStorage.setItem("debates", JSON.stringify({ ...recall(), [run]: what }));
}

/** Note that these debates' models or results were shown, so that no later vote on them passes for a blind one. */
function see(runs: string[]) {
  const seen = Object.fromEntries(runs.map((run) => [run, "seen"]));
  localStorage.setItem("debates", JSON.stringify({ ...seen, ...recall() }));
}

export function useSeen(runs: string[]) {
  useLayoutEffect(() => see(runs), [runs.join()]);
}

export const hasMet = (run: string) => run in recall();

export function ballotIn(run: string) {
  const kept = recall()[run];
  return typeof kept === "object" ? kept : undefined;
}

/** Between their two votes, no page shows them the debate's models or its result. */
export const isBlind = (run: string) => ballotIn(run)?.after === null;

/** Ask before showing debates on which the visitor has an open ballot. If they agree, those ballots never count. */
export function giveUpVotes(runs: string[]) {
  const open = runs.filter(isBlind);
  if (open.length && !confirm("Give up your vote? You will see the models and the result, and cannot vote again."))
    return false;
  for (const run of open) remember(run, "seen");
  see(runs);
  return true;
}

export const matchesIn = (runs: { id: string; format: string }[]) =>
  runs.filter((run) => run.format === "match").map((run) => run.id);

export const HIDDEN = "Hidden until your second vote.";
