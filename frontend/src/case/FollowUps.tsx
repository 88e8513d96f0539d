// Questions about a run, with their answers, and the box for the next one.
import { getView, isSite, send } from "../api";
import { DECISIONS } from "../decision/Reopen";
import { Form, TextField } from "../forms/fields";
import { useSavedForm } from "../forms/saved";
import { useLoad } from "../hooks";
import { activity, useRun } from "../live";
import { Card } from "../parts/basics";
import { Footnotes } from "../parts/Blocks";
import { Resume } from "../parts/Resume";
import { RunScope } from "../parts/RunScope";
import type { AskResult, CaseStep } from "../types";
import { counted, MAX_QUESTION } from "../words";
import { Working } from "../working/Working";

export function FollowUps() {
  const { result, case: within } = useRun();
  const all = within?.history.filter((step) => step.format === "ask" && step.id !== result.id) ?? [];
  const own = all.filter((step) => step.parent === result.id);
  const others = all.filter((step) => !own.includes(step));
  if (!all.length && (isSite || result.status !== "complete")) return null;
  return (
    <Card title="Follow-ups">
      <div class="follow-ups" aria-live="polite">
        {own.map((step) => (
          <FollowUp key={step.id} step={step} />
        ))}
      </div>
      <AskBox />
      {others.length > 0 && (
        <details>
          <summary>{counted(others.length, "follow-up")} about other answers</summary>
          <div class="follow-ups">
            {others.map((step) => (
              <FollowUp key={step.id} step={step} />
            ))}
          </div>
        </details>
      )}
    </Card>
  );
}

function AskBox() {
  const { result, reloadCase } = useRun();
  const form = useSavedForm(`ask/${result.id}`, { question: "" });
  if (isSite || !form || result.status !== "complete") return null;
  const ask = async () => {
    await send(`runs/${result.id}/ask`, form.value);
    form.discard();
    reloadCase();
  };
  return (
    <Form action="Ask" submit={ask}>
      <TextField
        label="Ask about this answer"
        placeholder={
          DECISIONS.includes(result.format) ? "Why not the other option? What if a cost were higher?" : undefined
        }
        hint="It is answered from the case, and never alters the answer."
        {...{ required: true, maxLength: MAX_QUESTION, value: form.value.question }}
        set={(question) => form.set({ question })}
      />
    </Form>
  );
}

function FollowUp({ step: { id, question, status, summary } }: { step: CaseStep }) {
  const { reloadCase } = useRun();
  const { value: view } = useLoad(() => getView(id), [id, status]);
  const { evidence = [], calculations = [] } = (view?.result ?? {}) as Partial<AskResult>;
  return (
    <div class="stack">
      <h3>
        <a href={`#/runs/${id}`}>{question}</a>
      </h3>
      {status !== "complete" && (
        <RunScope id={id} within={{ reload: reloadCase }}>
          <Unanswered />
        </RunScope>
      )}
      {summary && (
        <p class="prose">
          {summary}
          <Footnotes evidence={evidence} />
        </p>
      )}
      {calculations.map((calculation) => (
        <Working {...{ calculation, evidence }} />
      ))}
    </div>
  );
}

function Unanswered() {
  const run = useRun();
  if (run.result.status !== "stopped") return <p class="working">{activity(run)}</p>;
  return (
    <>
      <p class="stopped">
        <b>It stopped.</b> {run.result.stop_reason}
      </p>
      <div class="actions">{!isSite && <Resume />}</div>
    </>
  );
}
