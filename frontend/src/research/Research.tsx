import { useRun } from "../live";
import { Badge, Card, Figures } from "../parts/basics";
import { Speakers, Transcript } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { Belief, ResearchResult } from "../types";
import { shorten } from "../words";
import { BeliefDetails } from "./BeliefDetails";
import { Contradictions } from "./Contradictions";
import { RoundCard } from "./RoundCard";

const SECTIONS: Record<string, string> = {
  clearly_supported: "Clearly supported",
  actively_contested: "Actively contested",
  partly_supported: "Partly supported",
  reported_once: "Reported once",
  outweighed: "Outweighed or weakly sourced",
};

export function Research() {
  const { beliefs, contradictions, gaps, clarity, rounds, verdict, ended_because } = useRun<ResearchResult>().result;
  if (!rounds.length && !verdict)
    return (
      <>
        <Verdict />
        <p class="soft">The figures come with the end of the first round.</p>
        <Transcript />
      </>
    );
  const inTier = (tier: string) => beliefs.filter((belief) => belief.tier === tier).length;
  const open = gaps.filter((gap) => gap.status === "open").length;
  return (
    <>
      <Verdict tone={verdict?.leaning} />
      {Object.entries(verdict?.sections ?? {}).map(([name, sentences]) => (
        <Card title={SECTIONS[name] ?? name}>
          {sentences.map((sentence) => (
            <Statement text={sentence.text} cited={beliefs.filter((belief) => sentence.beliefs.includes(belief.id))} />
          ))}
        </Card>
      ))}
      <Contradictions most={3} />
      {!!verdict?.unknown.length && (
        <Card title="Unknown">
          <ul>
            {verdict.unknown.map((gap) => (
              <li>{gap}</li>
            ))}
          </ul>
        </Card>
      )}
      <Stability />
      <h2>How the research went</h2>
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

/** A sentence of the findings, which opens the beliefs behind it. */
function Statement({ text, cited }: { text: string; cited: Belief[] }) {
  const { frame } = useRun<ResearchResult>().result;
  const sides = new Set(cited.flatMap(({ side }) => side ?? []));
  return (
    <details class="finding">
      <summary>
        {text}{" "}
        {[...sides].map((side) => (
          <Badge word={shorten(frame?.sides[side]?.name ?? side, 30)} tone={side} />
        ))}
      </summary>
      {cited.map((belief) => (
        <BeliefDetails belief={belief} />
      ))}
    </details>
  );
}
