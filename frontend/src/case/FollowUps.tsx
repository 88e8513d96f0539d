// Questions about a run, with their answers, and the box for the next one.
import { getView, isSite, send } from "../api";
import { useDraft } from "../draft";
import { useLoad } from "../hooks";
import { useRun } from "../live";
import { Card } from "../parts/basics";
import { Footnotes } from "../parts/Blocks";
import { Form, TextField } from "../parts/forms";
import { Working } from "../parts/Working";
import type { AskResult, CaseStep } from "../types";
import { counted, MAX_QUESTION } from "../words";

export function FollowUps() {
  const { result, case: within, reloadCase } = useRun();
  const draft = useDraft(`ask/${result.id}`, { question: "" });
  const all = within?.history.filter((each) => each.format === "ask") ?? [];
  const own = all.filter((each) => each.parent === result.id);
  if (result.status !== "complete" || (isSite && !own.length)) return null;

  const ask = async () => {
    await send(`runs/${result.id}/ask`, draft!.value);
    draft!.discard();
    reloadCase();
  };
  return (
    <Card title="Follow-ups">
      <div class="follow-ups" aria-live="polite">
        {own.map((step) => (
          <FollowUp key={step.id} step={step} />
        ))}
      </div>
      {!isSite && draft && (
        <Form action="Ask" submit={ask}>
          <TextField
            label="Ask about this answer"
            placeholder="Why not the other option? What if a cost were higher?"
            hint="It is answered from the case, and never alters the ruling."
            {...{ required: true, maxLength: MAX_QUESTION, value: draft.value.question }}
            set={(question) => draft.set({ question })}
          />
        </Form>
      )}
      {all.length > own.length && (
        <small>
          <a href={`#/cases/${result.id}`}>
            {counted(all.length - own.length, "follow-up")} on other runs of this case
          </a>
        </small>
      )}
    </Card>
  );
}

function FollowUp({ step: { id, question, status, summary } }: { step: CaseStep }) {
  const { value: view } = useLoad(() => getView(id), [id, status]);
  const { evidence = [], calculations = [], stop_reason } = (view?.result ?? {}) as Partial<AskResult>;
  return (
    <div class="stack">
      <h3>
        <a href={`#/runs/${id}`}>{question}</a>
      </h3>
      {status === "running" && <p class="working">Looking it up</p>}
      {status === "stopped" && <p class="stopped">Stopped. Open the question to resume it. {stop_reason}</p>}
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
