import { useRun } from "../live";
import { Card, Figures } from "../parts/basics";
import { Transcript } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Ballot, MatchResult } from "../types";
import { capital, modelName, signed } from "../words";

const STANCES = ["for", "undecided", "against", "invalid"];

export function Match() {
  const { winner, ballots, tally, cast } = useRun<MatchResult>().result;
  return (
    <>
      <div class="opening">
        <Verdict brief tone={winner}>
          {tally && (
            <Figures
              figures={{
                "Swing for": `${signed(tally.sides.for!.swing)} points`,
                "Swing against": `${signed(tally.sides.against!.swing)} points`,
                "Persuasion for": signed(tally.sides.for!.persuasion),
                "Persuasion against": signed(tally.sides.against!.persuasion),
              }}
            />
          )}
          <Notes />
        </Verdict>
        <Card title="The jury">
          <Votes title="Before" ballots={ballots.filter((ballot) => ballot.stage === "initial")} />
          <Votes title="After" ballots={ballots.filter((ballot) => ballot.stage === "final")} />
        </Card>
      </div>
      <div class="turns corners">
        {(["for", "against"] as const).map((side) => (
          <p class={side}>
            <small>{capital(side)}</small>
            <b>{modelName(cast[side] ?? "")}</b>
          </p>
        ))}
      </div>
      <Transcript />
    </>
  );
}

const Notes = () => (
  <>
    {useRun().result.notices.map((notice) => (
      <small>{notice}</small>
    ))}
  </>
);

function Votes({ title, ballots }: { title: string; ballots: Ballot[] }) {
  const camps = STANCES.map((stance) => ({
    stance,
    members: ballots.filter((ballot) => (ballot.stance ?? "invalid") === stance),
  })).filter((camp) => camp.members.length);
  return (
    <div>
      <div class="row">
        <h3>{title}</h3>
        <small>{camps.map((camp) => `${camp.members.length} ${camp.stance}`).join(", ") || "Not yet in"}</small>
      </div>
      <div class="votes" aria-hidden="true">
        {camps.flatMap((camp) =>
          camp.members.map((ballot) => <i class={camp.stance} title={`${ballot.persona}, on ${ballot.model}`} />),
        )}
      </div>
    </div>
  );
}
