import { isSite, save, send } from "../api";
import { useAction } from "../hooks";
import { useRun } from "../live";
import { Badge, Bar, Card, Problem } from "../parts/basics";
import { KeyFields } from "../parts/casting";
import { phases, RawCall, Speakers, TurnCard } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Approval as Question, PlanResult, ToolUse } from "../types";
import { fileName } from "../words";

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
            {!result.executed && !isSite && <ExecuteAnyway />}
          </Verdict>
        )}
        {result.rounds.length > 0 && (
          <Card title="Score by round">
            <div>
              {result.rounds.map((round) => (
                <Bar
                  label={`Round ${round.number}${round.consensus ? ", agreed" : ""}`}
                  tone={round.consensus ? "good" : "warn"}
                  value={round.score}
                  mark={result.threshold}
                />
              ))}
            </div>
            <small>Consensus needs {result.threshold.toFixed(2)}, at the mark, and no blocking concern.</small>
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
  const [written, content] = [use.changes[0]?.path, use.arguments.content];
  return (
    <details class="call">
      <summary>
        <code>
          {use.number}. {use.tool}
        </code>{" "}
        <Badge word={use.ok ? "worked" : "failed"} tone={use.ok ? "good" : "bad"} />
        <small>
          {use.step && `Step ${use.step} · `}
          {use.output.slice(0, 120)}
        </small>
      </summary>
      <Given values={{ ...use.arguments, [use.ok ? "result" : "error"]: use.output }} />
      <div class="actions">
        {written && typeof content === "string" && (
          <button onClick={() => save(new Blob([content]), fileName(written))}>Save {fileName(written)}</button>
        )}
        {children}
      </div>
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
      <details>
        <summary>If the run needs your key again</summary>
        <KeyFields models={Object.values(result.cast)} />
      </details>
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
