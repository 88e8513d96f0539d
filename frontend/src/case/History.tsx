// A case's runs in order, with its what-ifs and the gaps that deleted runs left.
import { isSite, send } from "../api";
import { useAction } from "../hooks";
import { useRun } from "../live";
import { Badge, Card, Problem, Status } from "../parts/basics";
import type { CaseStep, CaseView, DeletedRun } from "../types";
import { isBlind, matchesIn, useSeen } from "../visitor";
import { when } from "../words";
import { AskBox } from "./FollowUps";

export function History({ of }: { of: CaseView }) {
  useSeen(matchesIn(of.history));
  const items = [
    ...of.history.map((step) => ({ at: step.created_at, shown: <Step key={step.id} step={step} of={of} /> })),
    ...of.gaps.map((gap) => ({ at: gap.created_at, shown: <Gap key={gap.id} gap={gap} /> })),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return (
    <Card title="History">
      <ol class="history">{items.map(({ shown }) => shown)}</ol>
      <AskBox />
    </Card>
  );
}

function Step({ step, of: { current, questions } }: { step: CaseStep; of: CaseView }) {
  const isCurrent = step.status === "complete" && !step.what_if && questions.some(({ run }) => run === step.id);
  return (
    <li class={isCurrent ? "live" : ""}>
      <div class="tags">
        <a href={`#/runs/${step.id}`}>{step.label}</a>
        {step.status !== "complete" ? <Status run={step} /> : step.what_if && <Badge word="what-if" />}
        {isCurrent && <Badge word="current answer" tone="live" />}
        <small>{when(step.created_at)}</small>
        <Adopt step={step} />
      </div>
      {step.question !== current.question && <p>{step.question}</p>}
      <p class="soft">{isBlind(step.id) ? "Hidden until your second vote." : step.summary}</p>
      {step.changes.length > 0 && (
        <details>
          <summary>What changed</summary>
          <ul>
            {step.changes.map((text) => (
              <li>{text}</li>
            ))}
          </ul>
        </details>
      )}
    </li>
  );
}

const Gap = ({ gap }: { gap: DeletedRun }) => (
  <li class="tags">
    <span class="soft">A deleted run</span>
    <small>{when(gap.created_at)}</small>
  </li>
);

export function Adopt({ step }: { step: CaseStep }) {
  const { restart } = useRun();
  const { act, busy, error } = useAction();
  if (isSite || !step.what_if || step.status !== "complete" || ["ask", "contest"].includes(step.link)) return null;
  return (
    <>
      <button
        disabled={busy}
        title="The case goes on from here. The runs that this one leaves out become what-ifs."
        onClick={() => act(() => send(`runs/${step.id}/adopt`).then(restart))}
      >
        Adopt
      </button>
      <Problem error={error} />
    </>
  );
}
