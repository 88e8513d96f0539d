import { Badge, Card, Status } from "../parts/basics";
import type { CaseStep, CaseView } from "../types";
import { isBlind } from "../visitor";
import { when } from "../words";
import { AskBox } from "./FollowUps";

export const History = ({ of }: { of: CaseView }) => (
  <Card title="History">
    <ol class="history">
      {of.history.map((step) => (
        <Step key={step.id} step={step} of={of} />
      ))}
    </ol>
    <AskBox />
  </Card>
);

function Step({ step, of: { current } }: { step: CaseStep; of: CaseView }) {
  const isCurrent = step.id === current.id && step.status === "complete";
  return (
    <li class={isCurrent ? "live" : ""}>
      <div class="tags">
        <a href={`#/runs/${step.id}`}>{step.label}</a>
        {step.status !== "complete" && <Status run={step} />}
        {isCurrent && <Badge word="current answer" tone="live" />}
        <small>{when(step.created_at)}</small>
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
