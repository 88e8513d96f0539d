// The case that a run belongs to.
import { useState } from "preact/hooks";
import { getCase, isSite } from "../api";
import { useLoad } from "../hooks";

const REFRESH = 1_000;

/** It is read again while any of its runs is under way, and otherwise `every` so many milliseconds, if at all. */
export function useCase(id: string, every = 0) {
  const [busy, setBusy] = useState(false);
  const load = async () => {
    const found = await getCase(id);
    setBusy(found.history.some((each) => each.status === "running"));
    return found;
  };
  return useLoad(load, [id, busy], { every: isSite ? 0 : busy ? REFRESH : every });
}

/** A site keeps a case under the id of each of its runs. */
export const caseAddress = (run: { id: string; case: string }) => `#/cases/${isSite ? run.id : run.case}`;

/** These rank models, and settle no question. */
export const hasCase = ({ format }: { format: string }) => !["match", "tournament", "compare"].includes(format);
