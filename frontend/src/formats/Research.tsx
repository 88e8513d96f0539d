import { useRun } from "../live";
import { Badge, Bar, Card, Figures } from "../parts/basics";
import { Quotations } from "../parts/Blocks";
import { phases, RawCall, Speakers } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { Belief, ResearchResult } from "../types";
import { counted, fileName } from "../words";

type Round = ResearchResult["rounds"][number];

const SECTIONS: Record<string, string> = {
  clearly_supported: "Clearly supported",
  actively_contested: "Actively contested",
  partly_supported: "Partly supported",
  reported_once: "Reported once",
  outweighed: "Outweighed or weakly sourced",
};

export function Research() {
  const { beliefs, contradictions, gaps, clarity, rounds, verdict, ended_because } = useRun<ResearchResult>().result;
  const inTier = (tier: string) => beliefs.filter((belief) => belief.tier === tier).length;
  const open = gaps.filter((gap) => gap.status === "open").length;
  return (
    <>
      <div class="opening">
        <Verdict tone={verdict?.leaning} />
        <Stability />
      </div>
      <Figures
        figures={{
          Beliefs: beliefs.length,
          Established: inTier("established"),
          Contested: inTier("contested"),
          Weak: inTier("weak"),
          Contradictions: contradictions.length,
          "Gaps open": open,
          "Gaps resolved": gaps.length - open,
          Clarity: clarity.score.toFixed(2),
          Sources: new Set(beliefs.flatMap((belief) => belief.sources)).size,
        }}
      />
      {Object.entries(verdict?.sections ?? {}).map(([name, sentences]) => (
        <Card title={SECTIONS[name] ?? name}>
          {sentences.map((sentence) => (
            <Finding text={sentence.text} cited={beliefs.filter((belief) => sentence.beliefs.includes(belief.id))} />
          ))}
        </Card>
      ))}
      {!!verdict?.unknown.length && (
        <Card title="Unknown">
          <ul>
            {verdict.unknown.map((gap) => (
              <li>{gap}</li>
            ))}
          </ul>
        </Card>
      )}
      <div class="rounds">
        {rounds.map((round) => (
          <RoundCard round={round} />
        ))}
      </div>
      {ended_because && <p class="soft">{ended_because}</p>}
      <Speakers />
    </>
  );
}

const Finding = ({ text, cited }: { text: string; cited: Belief[] }) => (
  <details class="finding">
    <summary>
      {text}{" "}
      {cited.map((belief) => (
        <Badge word={`${belief.id} ${belief.side ?? ""}`} tone={belief.side ?? ""} />
      ))}
    </summary>
    {cited.map((belief) => (
      <BeliefDetails belief={belief} />
    ))}
  </details>
);

export function BeliefDetails({ belief }: { belief: Belief }) {
  const { frame } = useRun<ResearchResult>().result;
  return (
    <div class={`claim ${belief.side ?? ""}`}>
      <div class="tags">
        <b>{belief.id}</b>
        <Badge word={belief.tier} />
        <small>
          {belief.side ? frame?.sides[belief.side]?.name : "Neither side"} · confidence {belief.confidence.toFixed(2)} ·{" "}
          {counted(belief.independent_sources, "independent source")}
        </small>
      </div>
      <p class="point">{belief.text}</p>
      <Quotations evidence={belief.evidence} of={belief} />
    </div>
  );
}

function RoundCard({ round }: { round: Round }) {
  const { result, events } = useRun<ResearchResult>();
  let turn = phases(events).find((phase) => phase.title === `Round ${round.number}`)?.turns[0];
  if (turn && round.number === 1) turn = { ...turn, phase: "Framing" }; // That is when its queries were written.
  return (
    <Card title={`Round ${round.number}`} aside={turn && <RawCall turn={turn} />}>
      <p class="prose">{round.reasoning}</p>
      <div>
        <small>Clarity</small>
        {(["for", "against"] as const).map((side) => (
          <Bar
            label={result.frame?.sides[side]?.name ?? side}
            tone={side}
            value={round.clarity.sides[side]?.score ?? 0}
          />
        ))}
      </div>
      <p>
        <b>{counted(round.findings, "new finding")}.</b> The next round's expected value is{" "}
        {round.next_value.toFixed(2)}.
      </p>
      <div class="tags">
        {round.sources.map((source) => (
          <span class="chip">{fileName(source)}</span>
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
