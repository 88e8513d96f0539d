import { useEffect } from "preact/hooks";
import { STANCES } from "../arena/Stances";
import { useRun } from "../live";
import { Card, Figures } from "../parts/basics";
import { Transcript } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Ballot, MatchResult } from "../types";
import { ballotIn, hasMet, remember } from "../visitor";
import { capital, counted, modelName, signed } from "../words";

const SIDES = ["for", "against"] as const;

export function Match() {
  const { id, winner, tally, cast } = useRun<MatchResult>().result;
  useEffect(() => void (hasMet(id) || remember(id, "seen"), scrollTo(0, 0)), [id]);
  const figures = SIDES.flatMap((side) => [
    [`Swing ${side}`, `${signed(tally?.sides[side]?.swing ?? 0)} points`],
    [`Persuasion ${side}`, signed(tally?.sides[side]?.persuasion ?? 0)],
  ]);
  return (
    <>
      <div class="turns corners">
        {SIDES.map((side) => (
          <p class={side}>
            <small>{capital(side)}</small>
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
  const { id, ballots, winner } = useRun<MatchResult>().result;
  const leftOut = new Set(ballots.filter((ballot) => !ballot.valid).map((ballot) => ballot.juror));
  const counting = ballots.filter((ballot) => !leftOut.has(ballot.juror));
  const own = ballotIn(id);
  return (
    <Card title="The jury">
      <Votes title="Before" ballots={counting.filter((ballot) => ballot.stage === "initial")} />
      <Votes title="After" ballots={counting.filter((ballot) => ballot.stage === "final")} />
      {leftOut.size > 0 && (
        <small>Left out of both bars and of the result: {counted(leftOut.size, "juror")} with an invalid ballot.</small>
      )}
      {own?.after && (
        <p>
          <b>You:</b> {own.before} before, and {own.after} after.{" "}
          {own.after !== "undecided" &&
            winner !== "tie" &&
            `You and the jury ${own.after === winner ? "agree" : "disagree"}.`}
        </p>
      )}
    </Card>
  );
}

function Votes({ title, ballots }: { title: string; ballots: Ballot[] }) {
  const { status } = useRun().result;
  const camps = STANCES.map((stance) => ballots.filter((ballot) => ballot.stance === stance)).filter(
    (camp) => camp.length,
  );
  const none = status === "running" ? "Not yet in" : "Not taken";
  return (
    <div>
      <div class="row">
        <h3>{title}</h3>
        <small>{camps.map((camp) => `${camp.length} ${camp[0]!.stance}`).join(", ") || none}</small>
      </div>
      <div class="votes" aria-hidden="true">
        {camps.flat().map((ballot) => (
          <i class={ballot.stance!} title={`${ballot.persona}, on ${ballot.model}`} />
        ))}
      </div>
    </div>
  );
}
