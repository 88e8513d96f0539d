import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { namesOf, stanceName } from "../arena/Stances";
import { useRun } from "../live";
import { Card, Rows } from "../parts/basics";
import { useLength } from "../places";
import type { Debated, TournamentResult } from "../types";
import { HIDDEN, isBlind, useSeen } from "../visitor";
import { counted, percent } from "../words";
import { counting, useModelName, useSelection } from "./selection";

const PAGE = 25;

/** A judge's votes in one debate, from first to final. */
function votesOf(debate: Debated, judge: string) {
  const own = counting(debate).filter((ballot) => ballot.model === judge);
  const said = (juror: string) =>
    own.flatMap((ballot) => (ballot.juror === juror ? stanceName(ballot.stance!, namesOf(debate.options)) : []));
  return [...new Set(own.map((ballot) => ballot.juror))].map((juror) => said(juror).join(", then ")).join("; ");
}

function accuracyOf(debate: Debated) {
  const share = (stage: string) => {
    const cast = counting(debate).filter((ballot) => ballot.stage === stage);
    const worth = cast.map(({ stance }) => (stance === "undecided" ? 0.5 : Number(stance === debate.answer)));
    return percent(worth.reduce((sum, vote) => sum + vote, 0) / worth.length);
  };
  return debate.answer && debate.winner ? `${share("initial")}, then ${share("final")}` : "";
}

export function Debates() {
  const { result } = useRun<TournamentResult>();
  const [{ debates, title, judge, select }, modelName] = [useSelection(), useModelName()];
  const [most, setMost] = useLength("debates", PAGE);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => void (title && list.current?.scrollIntoView()), []); // A link may name a selection.
  const shown = debates.slice(0, most);
  useSeen(shown.map((debate) => debate.id));

  // Another debate on the same question would give its answer away to a visitor who is between their two votes.
  const unanswered = new Set(result.debates.filter(({ id }) => isBlind(id)).map(({ question }) => question));
  const showsAnswer = (debate: Debated) => debate.answer && !unanswered.has(debate.question);
  const debater = (debate: Debated, side: "for" | "against") => {
    const notes = [namesOf(debate.options)[side], showsAnswer(debate) && (debate.answer === side ? "right" : "wrong")];
    return (
      <>
        {modelName(debate.models[side]!)} <small class="note">{notes.filter(Boolean).join(", ")}</small>
      </>
    );
  };
  const winner = ({ winner, models }: Debated) => {
    if (winner === "for" || winner === "against") return <b class={`toned ${winner}`}>{modelName(models[winner]!)}</b>;
    return winner ? "A tie" : "No result";
  };
  const columns: Record<string, (debate: Debated) => ComponentChildren> = {
    For: (debate) => debater(debate, "for"),
    Against: (debate) => debater(debate, "against"),
    Winner: winner,
    ...(result.truth && { "Jury's accuracy": (debate: Debated) => showsAnswer(debate) && accuracyOf(debate) }),
    ...(judge && { "This judge's votes": (debate: Debated) => votesOf(debate, judge) }),
  };
  return (
    <div id="debates" class="debates" ref={list} tabIndex={-1}>
      <Card
        title={`${counted(debates.length, "debate")} ${title}`}
        aside={title && <button onClick={() => select({})}>Show all</button>}
      >
        <Rows columns={["Motion", ...Object.keys(columns)]}>
          {shown.map((debate) => [
            <>
              <a href={`#/runs/${debate.id}`}>{debate.motion}</a>{" "}
              {isBlind(debate.id) && <small class="note">{HIDDEN}</small>}
            </>,
            ...Object.values(columns).map((cell) => (isBlind(debate.id) ? "Hidden" : cell(debate))),
          ])}
        </Rows>
        {debates.length > most && (
          <button onClick={() => setMost(most * 4)}>Show more ({debates.length - most} left)</button>
        )}
      </Card>
    </div>
  );
}
