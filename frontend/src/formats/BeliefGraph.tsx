// Beliefs, the sources that hold them and the contradictions between them.
import { useMemo, useState } from "preact/hooks";
import { layOut } from "../charts/layout";
import { useRun } from "../live";
import { Card, Wide } from "../parts/basics";
import { Strike } from "../parts/Source";
import type { ResearchResult } from "../types";
import { fileName } from "../words";
import { BeliefDetails } from "./Research";

const MOST = 120;
const TIERS = ["established", "contested", "weak"];

export function BeliefGraph() {
  const { beliefs: all, contradictions, frame } = useRun<ResearchResult>().result;
  const [tiers, setTiers] = useState(TIERS);
  const [chosen, setChosen] = useState("");
  const disputed = new Set(contradictions.flatMap((each) => each.beliefs));
  const wanted = all.filter((belief) => tiers.includes(belief.tier));
  const beliefs = wanted
    .toSorted((a, b) => +disputed.has(b.id) - +disputed.has(a.id) || b.confidence - a.confidence)
    .slice(0, MOST);
  const sources = [...new Set(beliefs.flatMap((belief) => belief.sources))];
  const held = beliefs.flatMap((belief) => belief.sources.map((source): [string, string] => [belief.id, `/${source}`]));
  const conflicts = contradictions
    .map((each) => each.beliefs)
    .filter((pair) => pair.every((id) => beliefs.some((belief) => belief.id === id)));
  const { places, width, height } = useMemo(() => {
    const bodies = beliefs.map(({ id, side }) => ({ id, radius: 20, pull: side === "for" ? -1 : side ? 1 : 0 }));
    return layOut(
      [...bodies, ...sources.map((source) => ({ id: `/${source}`, radius: 20, pull: 0 }))],
      [...held, ...conflicts],
    );
  }, [JSON.stringify([beliefs.map((belief) => belief.id), held, conflicts])]);

  const near = new Set([chosen, ...[...held, ...conflicts].filter((pair) => pair.includes(chosen)).flat()]);
  const faint = (...ids: string[]) => (places.has(chosen) && !ids.every((id) => near.has(id)) ? "faint" : "");
  const edge =
    (kind: string) =>
    ([a, b]: [string, string]) => (
      <line
        class={`${kind} ${faint(a, b)}`}
        x1={places.get(a)!.x}
        y1={places.get(a)!.y}
        x2={places.get(b)!.x}
        y2={places.get(b)!.y}
      />
    );
  const node = (id: string, label: string, kind: string) => ({
    class: `node ${kind} ${faint(id)}`,
    transform: `translate(${places.get(id)!.x} ${places.get(id)!.y})`,
    tabindex: 0,
    role: "button" as const,
    "aria-label": label,
    "aria-pressed": id === chosen,
    onClick: () => setChosen(id === chosen ? "" : id),
    onKeyDown: (event: KeyboardEvent) =>
      [" ", "Enter"].includes(event.key) && (event.preventDefault(), setChosen(id === chosen ? "" : id)),
  });
  const toggle = (tier: string) =>
    setTiers(tiers.includes(tier) ? tiers.filter((each) => each !== tier) : [...tiers, tier]);

  return (
    <div class="opening">
      <Card>
        <div class="tags">
          {TIERS.map((tier) => (
            <label>
              <input type="checkbox" checked={tiers.includes(tier)} onChange={() => toggle(tier)} /> {tier}
            </label>
          ))}
          {wanted.length > MOST && (
            <small>
              The {MOST} weightiest of {wanted.length} are drawn.
            </small>
          )}
        </div>
        <Wide>
          <svg
            class="chart graph"
            viewBox={`${-width / 2} ${-height / 2} ${width} ${height}`}
            role="group"
            aria-label="Belief graph"
          >
            <text class="camp for" x={4 - width / 2} y={16 - height / 2}>
              {frame?.sides.for?.name}
            </text>
            <text class="camp against" x={width / 2 - 4} y={16 - height / 2} text-anchor="end">
              {frame?.sides.against?.name}
            </text>
            {held.map(edge("holds"))}
            {conflicts.map(edge("clash"))}
            {sources.map((source) => (
              <g {...node(`/${source}`, `Source ${fileName(source)}`, "origin")}>
                <rect x={-5} y={-5} width={10} height={10} rx={2} />
                <text y={18}>{fileName(source).slice(0, 22)}</text>
              </g>
            ))}
            {beliefs.map((belief) => (
              <g {...node(belief.id, `${belief.id}, ${belief.tier}: ${belief.text}`, `${belief.side} ${belief.tier}`)}>
                <circle r={11 + 12 * belief.confidence}>
                  <title>{belief.text}</title>
                </circle>
                <text y={3.5}>{belief.id}</text>
              </g>
            ))}
          </svg>
        </Wide>
      </Card>
      <Card
        title={chosen.startsWith("/") ? fileName(chosen.slice(1)) : chosen || "How to read it"}
        aside={chosen.startsWith("/") && <Strike name={chosen.slice(1)} label="Strike" />}
      >
        {!chosen && (
          <p class="soft">
            A circle is a belief, larger and darker as its confidence rises. A square is a source. A dashed line is a
            confirmed contradiction. Choose any of them to read it.
          </p>
        )}
        {all
          .filter((belief) => near.has(belief.id))
          .sort((a, b) => +(b.id === chosen) - +(a.id === chosen))
          .map((belief) => (
            <>
              {!chosen.startsWith("/") && belief.id !== chosen && <h3>Contradicted by</h3>}
              <BeliefDetails belief={belief} />
            </>
          ))}
      </Card>
    </div>
  );
}
