import { useMemo } from "preact/hooks";
import { layOut } from "../charts/layout";
import { Zoomable } from "../charts/Zoomable";
import { useRun } from "../live";
import { useSourceName } from "../parts/SourceLink";
import type { Belief, ResearchResult } from "../types";

type Pair = [string, string];
const LABEL = 26;

/** A source's node is its name after a slash, which no belief's id starts with. */
export const sourceOf = (node: string) => (node.startsWith("/") ? node.slice(1) : "");
const radiusOf = (belief: Belief) => 12 + 11 * belief.confidence;
const cut = (name: string) => (name.length > LABEL ? `${name.slice(0, LABEL - 1)}…` : name);

export function Graph({
  beliefs,
  chosen,
  choose,
}: {
  beliefs: Belief[];
  chosen: string;
  choose: (id: string) => void;
}) {
  const { contradictions, frame } = useRun<ResearchResult>().result;
  const sides = Object.entries(frame?.sides ?? {});
  const nameOf = useSourceName();
  const sources = [...new Set(beliefs.flatMap((belief) => belief.sources))];
  const held = beliefs.flatMap((belief) => belief.sources.map((source): Pair => [belief.id, `/${source}`]));
  const conflicts = contradictions
    .map((each) => each.beliefs)
    .filter((pair) => pair.every((id) => beliefs.some((belief) => belief.id === id)));
  const { places, box } = useMemo(() => {
    const pulls = new Map(sides.map(([id], n) => [id, (2 * n) / (sides.length - 1) - 1]));
    const circles = beliefs.map((each) => ({
      id: each.id,
      radius: radiusOf(each),
      pull: pulls.get(each.side ?? "") ?? 0,
    }));
    return layOut(
      [...circles, ...sources.map((source) => ({ id: `/${source}`, radius: 34, pull: 0 }))],
      [...held, ...conflicts],
    );
  }, [JSON.stringify([held, conflicts])]);

  const near = new Set([chosen, ...[...held, ...conflicts].filter((pair) => pair.includes(chosen)).flat()]);
  const faint = (...ids: string[]) => (places.has(chosen) && !ids.every((id) => near.has(id)) ? "faint" : "");
  // A line stops at the edge of each shape, so it can lie on top and never passes for one that ends elsewhere.
  const edge = (kind: string) => (pair: Pair) => {
    const [a, b] = [places.get(pair[0])!, places.get(pair[1])!];
    const length = Math.hypot(b.x - a.x, b.y - a.y);
    const [from, to] = [a.radius / length, sourceOf(b.id) ? 1 : 1 - b.radius / length];
    const at = (share: number, axis: "x" | "y") => a[axis] + share * (b[axis] - a[axis]);
    return (
      <line
        class={`${kind} ${faint(...pair)}`}
        x1={at(from, "x")}
        y1={at(from, "y")}
        x2={at(to, "x")}
        y2={at(to, "y")}
      />
    );
  };
  const node = (id: string, label: string, kind: string) => ({
    class: `node ${kind} ${faint(id)}`,
    transform: `translate(${places.get(id)!.x} ${places.get(id)!.y})`,
    tabindex: 0,
    role: "button" as const,
    "aria-label": label,
    "aria-pressed": id === chosen,
    onClick: () => choose(id === chosen ? "" : id),
    onKeyDown: (event: KeyboardEvent) =>
      [" ", "Enter"].includes(event.key) && (event.preventDefault(), choose(id === chosen ? "" : id)),
  });
  return (
    <>
      <div class="row">
        {sides.map(([id, side]) => (
          <b class={`toned ${id}`}>{side.name}</b>
        ))}
      </div>
      <Zoomable>
        <svg class="graph" viewBox={box.join(" ")} role="group" aria-label="Belief graph">
          {held.map(edge("holds"))}
          {beliefs.map((belief) => (
            <g {...node(belief.id, `${belief.id}, ${belief.tier}: ${belief.text}`, `${belief.side} ${belief.tier}`)}>
              <circle r={radiusOf(belief)}>
                <title>{belief.text}</title>
              </circle>
              <text y={3.5}>{belief.id}</text>
            </g>
          ))}
          {sources.map((source) => (
            <g {...node(`/${source}`, `Source ${nameOf(source)}`, "origin")}>
              <title>{nameOf(source)}</title>
              <rect x={-7} y={-7} width={14} height={14} rx={2} />
              <text y={21}>{cut(nameOf(source))}</text>
            </g>
          ))}
          {conflicts.map(edge("clash"))}
        </svg>
      </Zoomable>
    </>
  );
}
