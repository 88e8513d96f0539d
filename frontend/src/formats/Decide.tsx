import { useRun } from "../live";
import { Bar } from "../parts/basics";
import { Transcript } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { Side } from "../types";

interface Decision {
  verdict: string | null;
  sides: Record<Side, string>;
  evidence_score: { lean: number; findings: unknown[] } | null;
}

export function Decide() {
  const { verdict, sides, evidence_score: score } = useRun<Decision>().result;
  return (
    <>
      <div class="opening">
        <Verdict tone={verdict}>
          {!!score?.findings.length && (
            <div>
              <small>Share of the evidence, computed by code</small>
              <Bar label={sides.for} tone="for" value={(1 + score.lean) / 2} />
              <Bar label={sides.against} tone="against" value={(1 - score.lean) / 2} />
            </div>
          )}
        </Verdict>
        <Stability />
      </div>
      <Transcript />
    </>
  );
}
