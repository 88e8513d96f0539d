import { isSite, save, send } from "../api";
import { useAction } from "../hooks";
import { useRun } from "../live";
import { Badge, Bar, Card, Problem } from "../parts/basics";
import { phases, RawCall, Speakers, TurnCard } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Approval as Question, PlanResult, ToolUse } from "../types";
import { fileName } from "../words";

const isComputed = ({ critiques, score }: PlanResult["rounds"][number]) =>
  critiques.some((critique) => critique.score_from_concerns && critique.score === score);

const endingOf = (use: ToolUse) =>
  use.ok ? "worked" : use.output.startsWith("The user refused") ? "refused" : "failed";

export function Plan() {
  const { result, events } = useRun<PlanResult>();
  const waiting = result.status === "stopped" && result.pending;
  const all = phases(events);
  const executing = all.find((phase) => phase.title === "Execution")?.turns ?? [];
  return (
    <>
      <div class="opening">
        {waiting && !isSite ? (
          <Approval pending={waiting} />
        ) : (
          <Verdict brief>
            {result.account && (
              <p class="prose">
                <strong>In the executor's words: </strong>
                {result.account}
              </p>
            )}
            <Files />
            {!result.executed && !isSite && <ExecuteAnyway />}
          </Verdict>
        )}
        {result.rounds.length > 0 && (
          <Card title="Score by round">
            <div>
              {result.rounds.map((round) => (
                <Bar
                  label={`Round ${round.number}${round.consensus ? ", agreed" : ""}${isComputed(round) ? " *" : ""}`}
                  tone={round.consensus ? "good" : "warn"}
                  value={round.score}
                  mark={result.threshold}
                />
              ))}
            </div>
            <small>Consensus needs {result.threshold.toFixed(2)}, at the mark, and no blocking concern.</small>
            {result.rounds.some(isComputed) && (
              <small>* The critic gave no score, so code computed this one from its concerns.</small>
            )}
          </Card>
        )}
      </div>
      {result.steps.length > 0 && (
        <Card title="Tool calls">
          {result.steps.map((use, n) => (
            <ToolCall use={use}>{executing[n] && <RawCall turn={executing[n]} />}</ToolCall>
          ))}
        </Card>
      )}
      {all
        .filter((phase) => phase.title.startsWith("Round"))
        .map(({ title, turns: [proposal, ...critiques] }) => (
          <section class="phase">
            <h2>{title}</h2>
            <div class="beside">
              <div>{proposal && <TurnCard turn={proposal} />}</div>
              <div>
                {critiques.map((turn) => (
                  <TurnCard turn={turn} />
                ))}
              </div>
            </div>
          </section>
        ))}
      <Speakers />
    </>
  );
}

/** Each file as the plan last wrote it. */
function Files() {
  const { steps } = useRun<PlanResult>().result;
  const written = new Map(steps.flatMap((use) => use.changes.map(({ path }) => [path, use.arguments.content])));
  return (
    <>
      {[...written].map(([path, content]) => (
        <div class="stack">
          <div class="row">
            <h3>{path}</h3>
            {typeof content === "string" && (
              <button onClick={() => save(new Blob([content]), fileName(path))}>Save {fileName(path)}</button>
            )}
          </div>
          {typeof content === "string" && <pre tabIndex={0}>{content}</pre>}
        </div>
      ))}
    </>
  );
}

const Given = ({ values }: { values: Record<string, unknown> }) => (
  <>
    {Object.entries(values).map(([name, value]) => (
      <div>
        <h4>{name}</h4>
        <pre tabIndex={0}>{typeof value === "string" ? value : JSON.stringify(value)}</pre>
      </div>
    ))}
  </>
);

function ToolCall({ use, children }: { use: ToolUse; children: preact.ComponentChildren }) {
  return (
    <details class="call">
      <summary>
        <code>
          {use.number}. {use.tool}
        </code>{" "}
        <Badge word={endingOf(use)} />
        <small>
          {use.step && `Step ${use.step} · `}
          {use.output.slice(0, 120)}
        </small>
      </summary>
      <Given values={{ ...use.arguments, [use.ok ? "result" : "error"]: use.output }} />
      {children}
    </details>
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
      <Given values={pending.arguments} />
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

function ExecuteAnyway() {
  const { result, restart } = useRun<PlanResult>();
  const { act, busy, error } = useAction();
  const execute = () => act(() => send(`runs/${result.id}/resume`, { approve_plan: true }).then(restart));
  return (
    <div class="actions">
      <button disabled={busy} onClick={execute}>
        {result.consensus ? "Execute the plan" : "Execute the last plan anyway"}
      </button>
      <Problem error={error} />
    </div>
  );
}
