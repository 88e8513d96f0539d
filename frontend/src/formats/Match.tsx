import { useEffect } from "preact/hooks";
import { namesOf, stanceName, STANCES } from "../arena/Stances";
import { counting } from "../leaderboard/selection";
import { useRun } from "../live";
import { Card, Figures } from "../parts/basics";
import { Transcript } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Ballot, MatchResult } from "../types";
import { ballotIn } from "../visitor";
import { counted, modelNamer, signed } from "../words";

const SIDES = ["for", "against"] as const;

type Stance = (typeof STANCES)[number];

export function Match() {
  const { id, winner, tally, cast, options, answer } = useRun<MatchResult>().result;
  useEffect(() => void scrollTo(0, 0), [id]); // The blind page gives way to this one from its foot.
  const [names, modelName] = [namesOf(options), modelNamer(Object.values(cast))];
  const figures = SIDES.flatMap((side) => [
    [`Swing ${names[side] ? `to ${names[side]}` : side}`, `${signed(tally?.sides[side]?.swing ?? 0)} points`],
    [`Persuasion ${names[side] ? `for ${names[side]}` : side}`, signed(tally?.sides[side]?.persuasion ?? 0)],
  ]);
  return (
    <>
      <div class="turns corners">
        {SIDES.map((side) => (
          <p class={side}>
            <small>
              {stanceName(side, names)}
              {answer === side && ": the right answer"}
            </small>
            <b>{modelName(cast[side] ?? "")}</b>
          </p>
        ))}
      </div>
      <div class="opening">
        <Verdict brief tone={winner}>
          {tally && <Figures figures={Object.fromEntries(figures)} />}
          <small>
            Swing is the change in a side's share of the votes. Persuasion, which breaks a tie, is the change in its
            voters' summed confidence.
          </small>
        </Verdict>
        <Jury />
      </div>
      <Transcript />
    </>
  );
}

/** Only jurors with no invalid ballot count, so only they are drawn. */
function Jury() {
  const { id, ballots } = useRun<MatchResult>().result;
  const leftOut = new Set(ballots.filter((ballot) => !ballot.valid).map((ballot) => ballot.juror));
  const valid = counting({ ballots });
  const own = ballotIn(id);
  return (
    <Card title="The jury">
      <Votes title="Before" ballots={valid.filter((ballot) => ballot.stage === "initial")} />
      <Votes title="After" ballots={valid.filter((ballot) => ballot.stage === "final")} />
      {leftOut.size > 0 && (
        <small>Left out of both bars and of the result: {counted(leftOut.size, "juror")} with an invalid ballot.</small>
      )}
      {own?.after && <OwnVotes before={own.before} after={own.after} />}
    </Card>
  );
}

/** The visitor's final vote beside the jurors' final votes, and their change of mind beside the jury's swing. */
function OwnVotes({ before, after }: { before: Stance; after: Stance }) {
  const { ballots, winner, options } = useRun<MatchResult>().result;
  const name = (stance: string) => stanceName(stance, namesOf(options));
  const final = counting({ ballots }).filter((ballot) => ballot.stage === "final");
  const alike = final.filter((ballot) => ballot.stance === after).length;
  const moved = STANCES.indexOf(after) - STANCES.indexOf(before);
  return (
    <p>
      <b>You:</b> {name(before)} before, and {name(after)} after. {alike} of {counted(final.length, "juror")} ended
      where you did. {moved ? `You moved towards ${name(moved < 0 ? "for" : "against")}` : "You did not move"}, and the
      jury {winner === "for" || winner === "against" ? `moved towards ${name(winner)}` : "did not move either way"}.
    </p>
  );
}

function Votes({ title, ballots }: { title: string; ballots: Ballot[] }) {
  const { status, options } = useRun<MatchResult>().result;
  const camps = STANCES.map((stance) => ballots.filter((ballot) => ballot.stance === stance)).filter(
    (camp) => camp.length,
  );
  const none = status === "running" ? "Not yet in" : "Not taken";
  return (
    <div>
      <div class="row">
        <h3>{title}</h3>
        <small>
          {camps.map((camp) => `${camp.length} ${namesOf(options)[camp[0]!.stance!] ?? camp[0]!.stance}`).join(", ") ||
            none}
        </small>
      </div>
      <div class="votes" aria-hidden="true">
        {camps.flat().map((ballot) => (
          <i class={ballot.stance!} title={`${ballot.persona}, on ${ballot.model}`} />
        ))}
      </div>
    </div>
  );
}
