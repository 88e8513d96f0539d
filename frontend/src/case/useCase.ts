// The case that a run belongs to.
import { useState } from "preact/hooks";
import { getCase, isSite } from "../api";
import { useLoad } from "../hooks";

const [WHILE_RUNNING, WHILE_IDLE] = [1_000, 5_000]; // Milliseconds.

/** Load a case, and again every few seconds, or sooner while any of its runs is under way. */
export function useCase(id: string) {
  const [busy, setBusy] = useState(false);
  const load = async () => {
    const found = await getCase(id);
    setBusy(found.history.some(({ status }) => status === "running"));
    return found;
  };
  const every = busy ? WHILE_RUNNING : WHILE_IDLE;
  return useLoad(load, [id, busy], { every: isSite ? 0 : every });
}

/** A site keeps a case under the id of each of its runs. */
export const caseAddress = (run: { id: string; case: string }) => `#/cases/${isSite ? run.id : run.case}`;

/** Whether a run is shown as part of a case. Those that only rank models are not. */
export const hasCase = ({ format }: { format: string }) => !["match", "tournament", "compare"].includes(format);
