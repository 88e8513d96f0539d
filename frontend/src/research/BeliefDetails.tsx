import { useRun } from "../live";
import { Badge } from "../parts/basics";
import { Quotations } from "../parts/Blocks";
import type { Belief, ResearchResult } from "../types";
import { counted } from "../words";

export function BeliefDetails({ belief }: { belief: Belief }) {
  const { frame } = useRun<ResearchResult>().result;
  return (
    <div class={`claim ${belief.side ?? ""}`}>
      <div class="tags">
        <b>{belief.id}</b>
        <Badge word={belief.tier} />
        <small>
          {belief.side ? frame?.sides[belief.side]?.name : "No side"} · confidence {belief.confidence.toFixed(2)} ·{" "}
          {counted(belief.independent_sources, "independent source")}
        </small>
      </div>
      <p class="point">{belief.text}</p>
      <Quotations evidence={belief.evidence} of={belief} />
    </div>
  );
}
