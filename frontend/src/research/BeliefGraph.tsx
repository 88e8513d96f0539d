// Beliefs, the sources that hold them and the contradictions between them.
import { useEffect, useRef } from "preact/hooks";
import { useChoices } from "../address";
import { useRun } from "../live";
import { Card } from "../parts/basics";
import { Strike } from "../source/Source";
import { SourceLink } from "../source/SourceLink";
import type { ResearchResult } from "../types";
import { BeliefDetails } from "./BeliefDetails";
import { Graph, nodeOf, sourceOf } from "./Graph";

const MOST = 300;
const TIERS = ["established", "contested", "weak"];

export function BeliefGraph() {
  const { id, beliefs, contradictions } = useRun<ResearchResult>().result;
  const [{ chosen, hidden }, choose] = useChoices("chosen", "hidden");
  const isShown = (tier: string) => !hidden.includes(tier);
  const toggle = (tier: string) => {
    const others = TIERS.filter((other) => other !== tier && !isShown(other));
    choose({ hidden: (isShown(tier) ? [...others, tier] : others).join() });
  };
  const disputed = new Set(contradictions.flatMap((pair) => pair.beliefs));
  const wanted = beliefs
    .filter((belief) => isShown(belief.tier))
    .sort((a, b) => +disputed.has(b.id) - +disputed.has(a.id) || b.confidence - a.confidence);
  return (
    <div class="opening">
      <Card>
        <div class="tags">
          {TIERS.map((tier) => (
            <label>
              <input type="checkbox" checked={isShown(tier)} onChange={() => toggle(tier)} /> {tier}
            </label>
          ))}
          {wanted.length > MOST && (
            <small>
              The {MOST} weightiest of {wanted.length} are drawn. <a href={`#/runs/${id}/beliefs`}>The list has all.</a>
            </small>
          )}
        </div>
        <Graph beliefs={wanted.slice(0, MOST)} chosen={chosen} choose={(chosen) => choose({ chosen })} />
      </Card>
      <Chosen chosen={chosen} />
    </div>
  );
}

/** It reads the whole result, so what the graph leaves out changes nothing here. */
function Chosen({ chosen }: { chosen: string }) {
  const { beliefs, contradictions } = useRun<ResearchResult>().result;
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (chosen) panel.current!.querySelector("h2")!.scrollIntoView({ block: innerWidth < 900 ? "start" : "nearest" });
  }, [chosen]);
  const source = sourceOf(chosen);
  const opposed = new Set(contradictions.flatMap((pair) => (pair.beliefs.includes(chosen) ? pair.beliefs : [])));
  opposed.delete(chosen);
  const conflict = contradictions.find((pair) => nodeOf(pair.beliefs) === chosen);
  const ids: string[] = conflict?.beliefs ?? [chosen];
  const own = beliefs.filter((belief) => ids.includes(belief.id) || belief.sources.includes(source));
  const title = conflict ? "A contradiction" : chosen || "How to read it";
  return (
    <div class="chosen" ref={panel}>
      <Card title={source ? "Source" : title} aside={source && <Strike name={source} label="Strike" />}>
        {source && <SourceLink source={source} />}
        {!chosen && (
          <p class="soft">
            Beliefs are on the left, each with a dot that grows with its confidence. Lines lead to the sources that hold
            them. A dashed arc joins two beliefs that contradict each other. Choose a belief, a source or an arc to read
            it.
          </p>
        )}
        {own.map((belief) => (
          <BeliefDetails belief={belief} />
        ))}
        {opposed.size > 0 && <h3>Contradicted by</h3>}
        {beliefs.map((belief) => opposed.has(belief.id) && <BeliefDetails belief={belief} />)}
      </Card>
    </div>
  );
}
