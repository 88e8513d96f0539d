// A case's runs in order, with its what-ifs and the gaps that deleted runs left.
import { isSite, send } from "../api";
import { useRun } from "../live";
import { ActionButton, Badge, Card, Status } from "../parts/basics";
import type { CaseStep, CaseView, DeletedRun } from "../types";
import { HIDDEN, isBlind, matchesIn, useSeen } from "../visitor";
import { when } from "../words";

/** Follow-ups have a card of their own. */
export function History() {
  const within = useRun().case;
  useSeen(matchesIn(within?.history ?? []));
  if (!within) return null;
  const steps = within.history.filter((step) => step.format !== "ask");
  const items = [
    ...steps.map((step) => ({ at: step.created_at, shown: <Step key={step.id} step={step} of={within} /> })),
    ...within.gaps.map((gap) => ({ at: gap.created_at, shown: <Gap key={gap.id} gap={gap} /> })),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  if (items.length < 2 && within.history.length < 2) return null;
  return (
    <Card title="History">
      <ol class="history">{items.map(({ shown }) => shown)}</ol>
    </Card>
  );
}

/** The judge's model is left to the run's details. */
export const labelOf = ({ label, link }: CaseStep) => (link === "rejudge" ? "Rejudged" : label);

function Step({ step, of: { questions } }: { step: CaseStep; of: CaseView }) {
  const { result } = useRun();
  const isCurrent = step.status === "complete" && !step.what_if && questions.some(({ run }) => run === step.id);
  const [headline = step.summary, ...changes] = step.changes;
  return (
    <li class={isCurrent ? "live" : ""}>
      <div class="tags">
        <a href={`#/runs/${step.id}`} aria-current={step.id === result.id ? "true" : undefined}>
          {labelOf(step)}
        </a>
        {step.status !== "complete" && <Status run={step} />}
        {step.status === "complete" && step.what_if && <Badge word="what-if" />}
        {isCurrent && <Badge word="current answer" tone="live" />}
        {step.id !== result.id && <Adopt step={step} />}
      </div>
      <small>{when(step.created_at)}</small>
      {step.question !== result.question && <p>{step.question}</p>}
      <p class="soft">{isBlind(step.id) ? HIDDEN : headline}</p>
      {changes.length > 0 && step.id !== result.id && (
        <details>
          <summary>What changed</summary>
          <ul>
            {changes.map((text) => (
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
  if (isSite || !step.what_if || step.status !== "complete" || ["ask", "contest"].includes(step.link)) return null;
  return (
    <ActionButton
      action={() => send(`runs/${step.id}/adopt`).then(restart)}
      title="The case goes on from here. The runs that this one leaves out become what-ifs."
    >
      Adopt
    </ActionButton>
  );
}
