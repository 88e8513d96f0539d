// One page for a question: its current answer, its documents, and all that was done about it.
import { isSite } from "../api";
import { History } from "../case/History";
import { useCase } from "../case/useCase";
import { Shelf } from "../case/Shelf";
import { Answer } from "../decision/Answer";
import { useTitle } from "../hooks";
import { useRun } from "../live";
import { Card, Status, Waiting } from "../parts/basics";
import { RunScope } from "../parts/RunScope";
import { Verdict } from "../parts/Verdict";
import { KINDS } from "../start/Kinds";
import type { CaseView } from "../types";
import { counted, when } from "../words";

const REFRESH = 5_000;

export function CasePage({ id }: { id: string }) {
  const within = useCase(id, REFRESH);
  const shown = within.value;
  useTitle(shown?.current.question ?? "Case");
  if (!shown) return <Waiting error={within.error} />;
  const { current, latest, runs } = shown;
  return (
    <RunScope key={`${current.id} ${current.status}`} id={current.id} within={within}>
      <div class="head">
        <div>
          <h1>{current.question}</h1>
          <small>
            A case of {counted(runs, "run")}, last worked on {when(latest.created_at)}
          </small>
        </div>
      </div>
      <div class="desk">
        <div>
          <Unfinished of={shown} />
          <Current />
          <History of={shown} />
        </div>
        <div>
          {!isSite && <Onward from={current.id} />}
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
      {result.format === "decide" ? <Answer /> : <Verdict />}
      <a href={`#/runs/${result.id}`}>See the reasons and the evidence</a>
    </>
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
