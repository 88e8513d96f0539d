import { useRun } from "../live";
import { Bar } from "../parts/basics";
import { Transcript } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { DecideResult } from "../types";

export function Decide() {
  const { verdict, sides, evidence_score: score } = useRun<DecideResult>().result;
  return (
    <>
      <div class="opening">
        <Verdict tone={verdict}>
          {!!score?.findings.length && (
            <div>
              <small>Share of the evidence, computed by code</small>
              <Bar label={sides.for!} tone="for" value={(1 + score.lean) / 2} />
              <Bar label={sides.against!} tone="against" value={(1 - score.lean) / 2} />
            </div>
          )}
        </Verdict>
        <Stability />
      </div>
      <Transcript />
    </>
  );
}
