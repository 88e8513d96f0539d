// Where the answer on the page stands in its case: among its questions, its later answers and its unfinished work.
import { isSite } from "../api";
import { useRun } from "../live";
import { Badge, Status } from "../parts/basics";
import { HIDDEN, isBlind } from "../visitor";
import { Adopt, labelOf } from "./History";
import { caseAddress, hasCase } from "./useCase";

export function Questions() {
  const { result, case: within } = useRun();
  if (!within || within.questions.length < 2) return null;
  return (
    <nav class="asked" aria-label="The questions of this case">
      {within.questions.map(({ question, run, summary, out_of_date }) => (
        <a href={`#/runs/${run}`} aria-current={question === result.question ? "true" : undefined}>
          <b>{question}</b>
          <small>{isBlind(run) ? HIDDEN : summary}</small>
          {out_of_date && <Badge word="out of date" />}
        </a>
      ))}
    </nav>
  );
}

/** Whoever follows an old link learns that it is no longer the last word, or that it never was. */
export function Superseded() {
  const { result, case: within, is_older } = useRun();
  if (!within) return null;
  const current = within.questions.find(({ question }) => question === result.question);
  const answered = within.history.find(({ id }) => id === current?.run);
  const address = current && current.run !== within.current.id ? `#/runs/${current.run}` : caseAddress(result);
  const toCurrent = <a href={address}>Go to the current answer</a>;
  const step = within.history.find(({ id }) => id === result.id);
  if (result.what_if)
    return (
      <div class="stopped row">
        <p>
          <b>This is a what-if, and not the case's answer.</b> {toCurrent}
        </p>
        {step && <Adopt step={step} />}
      </div>
    );
  const hasLaterAnswer = answered?.format === result.format && answered.created_at > result.created_at;
  const makesWhatIfs = is_older && !isSite;
  if (!hasLaterAnswer && !makesWhatIfs) return null;
  return (
    <p class="stopped">
      <b>{hasLaterAnswer ? "This case has a later answer." : "This case has moved on."}</b>{" "}
      {makesWhatIfs && "Whatever you start from this page is a what-if."} {toCurrent}
    </p>
  );
}

/** The last step, if it may yet change the answer. */
export function Unfinished() {
  const { result, case: within } = useRun();
  const last = within?.history.findLast((step) => step.format !== "ask");
  if (!last || last.status === "complete" || last.id === result.id || !hasCase(result)) return null;
  return (
    <p class="stopped tags">
      <Status run={last} />
      Later work on this case is not finished. <a href={`#/runs/${last.id}`}>{labelOf(last)}</a>
    </p>
  );
}
