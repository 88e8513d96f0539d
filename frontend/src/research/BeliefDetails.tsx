import { useRun } from "../live";
import { Badge } from "../parts/basics";
import { Quotations } from "../parts/Blocks";
import type { Belief, ResearchResult } from "../types";
import { counted } from "../words";

export function BeliefDetails({ belief }: { belief: Belief }) {
  const { frame } = useRun<ResearchResult>().result;
  const nameOf = (side: string) => frame?.sides[side]?.name ?? side;
  const harms = belief.against ? `Against ${nameOf(belief.against)}` : "No side";
  const bearing = belief.side ? nameOf(belief.side) : harms;
  return (
    <div class={`claim ${belief.side ?? ""}`}>
      <div class="tags">
        <b>{belief.id}</b>
        <Badge word={belief.tier} />
        <small>
          {bearing} · confidence {belief.confidence.toFixed(2)} ·{" "}
          {counted(belief.independent_sources, "independent source")}
        </small>
      </div>
      <p class="point">{belief.text}</p>
      <Quotations evidence={belief.evidence} of={belief} />
    </div>
  );
}
