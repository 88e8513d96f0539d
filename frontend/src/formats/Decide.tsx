import { isSite } from "../api";
import { FollowUps } from "../case/FollowUps";
import { OpenProposals } from "../case/Proposals";
import { Answer, Changes } from "../decision/Answer";
import { Framing } from "../decision/Framing";
import { Matrix } from "../decision/Matrix";
import { Openings } from "../decision/Openings";
import { Reasons } from "../decision/Reasons";
import { News } from "../decision/Reopen";
import { useRun } from "../live";
import { AnyFormat } from "../parts/Memo";
import { phases, Transcript } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { DecideResult } from "../types";

export function Decide() {
  const { result, events } = useRun<DecideResult>();
  const { status, needs_answer, pending, assessments } = result;
  if (needs_answer && !isSite) return pending === "framing" ? <Framing /> : <Openings />;
  if (status !== "complete")
    return (
      <>
        {status === "running" && (
          <p class="working">Now: {phases(events).at(-1)?.title ?? "Starting"}. The answer will appear here.</p>
        )}
        <Verdict />
        <Transcript />
      </>
    );
  return (
    <>
      <div class="desk">
        <div>
          <Changes />
          <Answer />
          <Matrix />
          <Reasons />
          {!assessments.length && <Stability />}
        </div>
        <div>
          <OpenProposals />
          <FollowUps />
          <News />
          {assessments.length > 0 && <Stability />}
        </div>
      </div>
      <h2 class="headline">The debate</h2>
      <Transcript />
    </>
  );
}

/** A panel's memo has its ruling, if it gave one, and then its briefs. */
export function Panel() {
  if (useRun().result.status !== "complete") return <AnyFormat />;
  return (
    <div class="desk">
      <div>
        <AnyFormat />
      </div>
      <div>
        <OpenProposals />
        <FollowUps />
        <News />
      </div>
    </div>
  );
}
