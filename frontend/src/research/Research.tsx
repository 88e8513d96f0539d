import { useRun } from "../live";
import { Badge, Card, Figures } from "../parts/basics";
import { Speakers, Transcript } from "../parts/Transcript";
import { Stability, Verdict } from "../parts/Verdict";
import type { Belief, ResearchResult } from "../types";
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
