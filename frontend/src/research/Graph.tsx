import { useRun } from "../live";
import { useSourceName } from "../source/SourceLink";
import type { Belief, ResearchResult } from "../types";
import { orderOf, type Pair, rowsOfSources } from "./layout";

/** A source's node is its name after a slash, which no belief's id starts with. */
export const sourceOf = (node: string) => (node.startsWith("/") ? node.slice(1) : "");
export const nodeOf = (conflict: Pair) => conflict.join("~");

type Props = { beliefs: Belief[]; chosen: string; choose: (id: string) => void };

export function Graph({ beliefs, chosen, choose }: Props) {
  const { contradictions, frame, sources: files } = useRun<ResearchResult>().result;
  const nameOf = useSourceName();
  const titleOf = (source: string) => files.read.find((file) => file.source === source)?.title || nameOf(source);
  const conflicts = contradictions
    .map((conflict) => conflict.beliefs)
    .filter((pair) => pair.every((id) => beliefs.some((belief) => belief.id === id)));
  const held = beliefs.flatMap((belief) => belief.sources.map((source): Pair => [belief.id, `/${source}`]));
  const ordered = orderOf(beliefs, conflicts);
  const sources = [...rowsOfSources(ordered)];
  const rows = new Map([
    ...ordered.map((belief, row) => [belief.id, row] as const),
    ...sources.map(([source, row]) => [`/${source}`, row] as const),
  ]);
  const height = Math.max(1, ordered.length, sources.length);

  const chosenNodes = conflicts.find((pair) => nodeOf(pair) === chosen) ?? [chosen];
  const isChosen = (pair: Pair) => pair.some((id) => chosenNodes.includes(id));
  const near = new Set([...held, ...conflicts].filter(isChosen).flat());
  const faint = (pair: Pair) => (near.size && !isChosen(pair) ? "faint" : "");
  const toggle = (id: string) => choose(id === chosen ? "" : id);
  const node = (id: string, kind: string) => ({
    class: `node ${kind} ${near.has(id) ? "near" : ""}`,
    style: { gridRow: `${rows.get(id)! + 1}` },
    "aria-pressed": id === chosen,
    onClick: () => toggle(id),
  });

  // Lines are drawn in a column that is one unit wide, and one unit high for each row.
  const column = { viewBox: `0 0 1 ${height}`, preserveAspectRatio: "none" };
  const ends = (pair: Pair) => pair.map((id) => rows.get(id)! + 0.5) as [number, number];
  const holding = (pair: Pair) => {
    const [from, to] = ends(pair);
    return <path class={`holds ${faint(pair)}`} d={`M0 ${from}C0.5 ${from} 0.5 ${to} 1 ${to}`} />;
  };
  const clash = (pair: Pair) => {
    const [from, to] = ends(pair);
    const bulge = 0.6 / Math.abs(to - from) - 0.25; // A longer arc goes round the shorter ones.
    const arc = `M1 ${from}C${bulge} ${from} ${bulge} ${to} 1 ${to}`;
    return (
      <g
        class={`clash ${faint(pair)}`}
        {...{ tabindex: 0, role: "button" as const, "aria-pressed": nodeOf(pair) === chosen }}
        aria-label={`Contradiction between ${pair.join(" and ")}`}
        onClick={() => toggle(nodeOf(pair))}
        onKeyDown={(event) => {
          if (![" ", "Enter"].includes(event.key)) return;
          event.preventDefault();
          toggle(nodeOf(pair));
        }}
      >
        <path d={arc} />
        <path class="target" d={arc} />
      </g>
    );
  };
  return (
    <div class="pane">
      <div class="graph" style={{ "--rows": `${height}` }} role="group" aria-label="Belief graph">
        <svg {...column} style={{ gridColumn: "1" }}>
          {conflicts.map(clash)}
        </svg>
        {ordered.map(({ id, tier, text, side, confidence }) => (
          <button {...node(id, side ?? "")} title={text}>
            <svg viewBox="-1 -1 2 2" aria-hidden="true">
              <circle r={0.35 + 0.65 * confidence} />
            </svg>
            <span>
              <small>{[id, tier, frame?.sides[side ?? ""]?.name].filter(Boolean).join(", ")}</small>
              <span class="words">{text}</span>
            </span>
          </button>
        ))}
        <svg {...column} style={{ gridColumn: "3" }} aria-hidden="true">
          {held.map(holding)}
        </svg>
        {sources.map(([source]) => (
          <button {...node(`/${source}`, "origin")} title={nameOf(source)} aria-label={`Source ${titleOf(source)}`}>
            <span class="words">{titleOf(source)}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
