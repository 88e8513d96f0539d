import { isSite } from "../api";
import { Answer, Changes } from "../decision/Answer";
import { Flips } from "../decision/Flips";
import { Framing } from "../decision/Framing";
import { Matrix } from "../decision/Matrix";
import { Openings } from "../decision/Openings";
import { Reasons, Sides } from "../decision/Reasons";
import { useRun } from "../live";
import type { Parent } from "../parts/basics";
import { phases, Readings, Transcript } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { DecideResult } from "../types";
import { Consequences } from "../working/Consequences";

/** A panel adds its experts as `children`. */
export function Decide({ children }: Parent) {
  const { result, events } = useRun<DecideResult>();
  const { status, needs_answer, pending } = result;
  if (needs_answer && !isSite) return pending === "framing" ? <Framing /> : <Openings />;
  if (status !== "complete")
    return (
      <>
        {status === "running" && (
          <p class="working">Now: {phases(events).at(-1)?.title ?? "Starting"}. The answer will appear here.</p>
        )}
        <Verdict />
        <Readings />
        <Matrix />
        <Transcript />
      </>
    );
  return (
    <>
      <Answer />
      <Changes />
      <Consequences />
      <Matrix />
      <Reasons />
      <Flips />
      {children ?? <Sides />}
      <Stability />
    </>
  );
}
