import { isSite } from "../api";
import { FollowUps } from "../case/FollowUps";
import { Answer, Changes } from "../decision/Answer";
import { Framing } from "../decision/Framing";
import { Matrix } from "../decision/Matrix";
import { Openings } from "../decision/Openings";
import { Reasons } from "../decision/Reasons";
import { News } from "../decision/Reopen";
import { useRun } from "../live";
import { Transcript } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { DecideResult } from "../types";

export function Decide() {
  const { status, needs_answer, pending } = useRun<DecideResult>().result;
  if (needs_answer && !isSite) return pending === "framing" ? <Framing /> : <Openings />;
  if (status !== "complete")
    return (
      <>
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
        </div>
        <div>
          <FollowUps />
          <News />
          <Stability />
        </div>
      </div>
      <h2 class="headline">The debate</h2>
      <Transcript />
    </>
  );
}
