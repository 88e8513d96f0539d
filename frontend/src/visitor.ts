// What this browser remembers of its visitor in the Arena: their ballots, and the debates whose result they have seen.
import type { VisitorBallot } from "./types";

type Memory = Record<string, VisitorBallot | "seen">;

const recall = (): Memory => JSON.parse(localStorage.getItem("debates") ?? "{}");

export function remember(run: string, what: Memory[string]) {
  localStorage.setItem("debates", JSON.stringify({ ...recall(), [run]: what }));
}

export const hasMet = (run: string) => run in recall();

export function ballotIn(run: string) {
  const kept = recall()[run];
  return typeof kept === "object" ? kept : undefined;
}

/** Between their two votes, no page shows them the debate's models or its result. */
export const isBlind = (run: string) => ballotIn(run)?.after === null;
