// One page for a case in its latest state: each question's current answer, its documents, and all that was done about it.
import { isSite, send } from "../api";
import { History } from "../case/History";
import { useCase } from "../case/useCase";
import { Shelf } from "../case/Shelf";
import { Answer } from "../decision/Answer";
import { useAction, useTitle } from "../hooks";
import { useRun } from "../live";
import { Badge, Card, Problem, Status, Waiting } from "../parts/basics";
import { RunScope } from "../parts/RunScope";
import { Verdict } from "../parts/Verdict";
import { KINDS } from "../start/Kinds";
import type { CaseView } from "../types";
import { isBlind } from "../visitor";
import { Hearing } from "./Hearing";
import { counted, when } from "../words";

const REFRESH = 5_000;

export function CasePage({ id }: { id: string }) {
  const within = useCase(id, REFRESH);
  const shown = within.value;
  useTitle(shown?.current.question ?? "Case");
  if (!shown) return <Waiting error={within.error} />;
  const { current, latest, runs } = shown;
  if (isBlind(current.id)) return <Hearing id={current.id} />;
  const state = shown.history.findLast(
    (step) => step.status === "complete" && !step.what_if && step.link !== "ask",
  )?.id;
  return (
    <RunScope key={`${current.id} ${current.status} ${state}`} id={current.id} within={within}>
      <div class="head">
        <div>
          <h1>{current.question}</h1>
          <small>
            A case of {counted(runs, "run")}, last worked on {when(latest.created_at)}
          </small>
        </div>
        {!isSite && <DeleteCase of={shown} />}
      </div>
      <div class="desk">
        <div>
          <Unfinished of={shown} />
          <Current />
          <Questions of={shown} />
          <History of={shown} />
        </div>
        <div>
          {!isSite && <Onward from={shown.id} />}
          <Shelf />
        </div>
      </div>
    </RunScope>
  );
}

/** The last step, if it may yet change the answer. */
function Unfinished({ of }: { of: CaseView }) {
  const last = of.history.findLast((each) => each.format !== "ask");
  if (!last || last.status === "complete") return null;
  return (
    <p class="tags">
      <Status run={last} />
      <a href={`#/runs/${last.id}`}>{last.label}: open it</a>
    </p>
  );
}

function Current() {
  const { result } = useRun();
  if (result.status !== "complete") return null;
  return (
    <>
      {["decide", "solo"].includes(result.format) ? <Answer /> : <Verdict />}
      <a href={`#/runs/${result.id}`}>See the reasons and the evidence</a>
    </>
  );
}

function Questions({ of: { questions } }: { of: CaseView }) {
  if (questions.length < 2) return null;
  return (
    <Card title={counted(questions.length, "question")}>
      {questions.map(({ question, run, summary, out_of_date }) => (
        <div class="asked">
          <div class="tags">
            <a href={`#/runs/${run}`}>{question}</a>
            {out_of_date && <Badge word="out of date" />}
          </div>
          <p class="soft">{isBlind(run) ? "Hidden until your second vote." : summary}</p>
        </div>
      ))}
    </Card>
  );
}

function DeleteCase({ of: { id, current, runs } }: { of: CaseView }) {
  const { act, error } = useAction();
  const remove = () => {
    if (!confirm(`Delete this case for good, with its ${counted(runs, "run")}?\n\n${current.question}`)) return;
    act(() => send(`runs/${id}`, {}, "DELETE").then(() => (location.hash = "#/cases")));
  };
  return (
    <div class="actions">
      <button onClick={remove}>Delete the case</button>
      <Problem error={error} />
    </div>
  );
}

const Onward = ({ from }: { from: string }) => (
  <Card title="Go on from here">
    <div class="formats">
      {["decide", "panel", "research", "plan"].map((format) => (
        <a href={`#/start/${from}/${format}`}>
          <b>{KINDS[format]!.title}</b>
        </a>
      ))}
    </div>
    <small>Each starts with these documents and the claims that stand, so nothing is uploaded again.</small>
  </Card>
);
