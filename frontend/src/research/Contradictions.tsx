import { useRun } from "../live";
import { Capped, Card } from "../parts/basics";
import type { Belief, ResearchResult } from "../types";
import { counted } from "../words";
import { BeliefDetails } from "./BeliefDetails";

/** The pairs of beliefs that cannot both be true, side by side: all of them, or those with a belief that `fits`. */
export function Contradictions({ fits = () => true, most }: { fits?: (belief: Belief) => boolean; most: number }) {
  const { beliefs, contradictions } = useRun<ResearchResult>().result;
  const pairs = contradictions
    .map((conflict) => beliefs.filter((belief) => conflict.beliefs.includes(belief.id)))
    .filter((pair) => pair.some(fits));
  if (!pairs.length) return null;
  return (
    <Card title={counted(pairs.length, "contradiction")}>
      <Capped items={pairs} most={most}>
        {(pair) => (
          <div class="beside pairing">
            {pair.map((belief) => (
              <BeliefDetails belief={belief} />
            ))}
          </div>
        )}
      </Capped>
    </Card>
  );
}
