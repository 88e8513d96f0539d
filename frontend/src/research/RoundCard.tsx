import { useRun } from "../live";
import { Badge, Bar, Card } from "../parts/basics";
import { phases, RawCall } from "../parts/Transcript";
import { SourceLink } from "../source/SourceLink";
import type { ResearchResult } from "../types";
import { counted } from "../words";

export function RoundCard({ round }: { round: ResearchResult["rounds"][number] }) {
  const { result, events } = useRun<ResearchResult>();
  let turn = phases(events).find((phase) => phase.title === `Round ${round.number}`)?.turns[0];
  if (turn && round.number === 1) turn = { ...turn, phase: "Framing" }; // That is when its queries were written.
  return (
    <Card title={`Round ${round.number}`} aside={turn && <RawCall turn={turn} />}>
      {result.struck.length > 0 && (
        <p class="clerk">These figures are as they stood then, before anything was struck.</p>
      )}
      <p class="prose">{round.reasoning}</p>
      <div>
        <small>Clarity</small>
        {Object.entries(result.frame?.sides ?? {}).map(([id, side]) => (
          <Bar label={side.name} tone={id} value={round.clarity.sides[id]?.score ?? 0} />
        ))}
      </div>
      <p>
        <b>{counted(round.findings, "new finding")}.</b> The next round's expected value is{" "}
        {round.next_value.toFixed(2)}.
      </p>
      <div class="tags">
        {round.sources.map((source) => (
          <span class="chip">
            <SourceLink source={source} />
          </span>
        ))}
      </div>
      {round.conflicts.length > 0 && (
        <details>
          <summary>
            <Badge word={counted(round.conflicts.length, "conflict")} tone="warn" />
          </summary>
          {round.conflicts.map(([one, other]) => (
            <p class="conflict">
              <q>{one}</q> against <q>{other}</q>
            </p>
          ))}
        </details>
      )}
      {round.gaps_resolved.map((gap) => (
        <p>
          <Badge word="resolved" /> {gap}
        </p>
      ))}
    </Card>
  );
}
