import { isSite, send } from "../api";
import { useAction } from "../hooks";
import { useRun } from "../live";
import { ActionButton, Bar, Card, Problem } from "../parts/basics";
import { phases, Speakers, TurnCard } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Approval as Question, PlanResult, Turn } from "../types";
import { WrittenFiles, Arguments, Reviews, ToolCalls } from "./PlanWork";

export function Plan() {
  const { result, events } = useRun<PlanResult>();
  const debate = phases(events)
    .map(({ title, turns }) => ({ title, turns: turns.filter((turn) => turn.by !== "executor") }))
    .filter(({ turns }) => turns.length);
  return (
    <>
      <div class="opening">
        {result.needs_answer && !isSite ? (
          <Approval pending={result.pending!} />
        ) : (
          <Verdict>
            <Reviews />
            <WrittenFiles />
            {!result.executed && !isSite && <Execute />}
          </Verdict>
        )}
        {result.rounds.length > 0 && <Scores />}
      </div>
      {result.status !== "complete" && result.files_changed.length > 0 && (
        <Card title="Files written so far">
          <WrittenFiles />
        </Card>
      )}
      <ToolCalls />
      {debate.map((phase) => (
        <Exchange {...phase} />
      ))}
      <Speakers />
    </>
  );
}

const isComputed = ({ critiques, score }: PlanResult["rounds"][number]) =>
  critiques.some((critique) => critique.score_from_concerns && critique.score === score);

function Scores() {
  const { rounds, threshold } = useRun<PlanResult>().result;
  return (
    <Card title="Score by round">
      <div>
        {rounds.map((round) => (
          <Bar
            label={`Round ${round.number}${round.consensus ? ", agreed" : ""}${isComputed(round) ? " *" : ""}`}
            tone={round.consensus ? "good" : "warn"}
            value={round.score}
            mark={threshold}
          />
        ))}
      </div>
      <small>Consensus needs {threshold.toFixed(2)}, at the mark, and no blocking concern.</small>
      {rounds.some(isComputed) && (
        <small>* The critic gave no score, so code computed this one from its concerns.</small>
      )}
    </Card>
  );
}

/** The planner's turns, and beside them the critics'. */
function Exchange({ title, turns }: { title: string; turns: Turn[] }) {
  const planning = turns.filter((turn) => turn.by === "planner");
  const columns = [planning, turns.filter((turn) => !planning.includes(turn))];
  return (
    <section class="phase">
      <h2>{title}</h2>
      <div class={planning.length ? "beside" : ""}>
        {columns.map((column) => (
          <div class="stack">
            {column.map((turn) => (
              <TurnCard turn={turn} />
            ))}
          </div>
        ))}
      </div>
    </section>
  );
}

function Approval({ pending }: { pending: Question }) {
  const { result, restart } = useRun();
  const { act, busy, error } = useAction();
  const answer = (approve: boolean) =>
    act(() => send(`runs/${result.id}/approval`, { id: pending.id, approve }).then(restart));
  return (
    <section class="card verdict warn">
      <h2>{pending.question}</h2>
      <Arguments values={pending.arguments} />
      <div class="actions">
        <button class="primary" disabled={busy} onClick={() => answer(true)}>
          Approve
        </button>
        <button disabled={busy} onClick={() => answer(false)}>
          Refuse
        </button>
      </div>
      <Problem error={error} />
    </section>
  );
}

function Execute() {
  const { result, restart } = useRun<PlanResult>();
  return (
    <div class="actions">
      <ActionButton action={() => send(`runs/${result.id}/resume`, { approve_plan: true }).then(restart)}>
        {result.consensus ? "Execute the plan" : "Execute the last plan anyway"}
      </ActionButton>
    </div>
  );
}
