// What a decision opens with: what changed, the answer and its conditions.
import { useRun } from "../live";
import { Bar, Card } from "../parts/basics";
import { Blocks } from "../parts/Blocks";
import { Verdict } from "../parts/Verdict";
import type { DecideResult } from "../types";
import { Figured } from "./Figured";

export function Answer() {
  const { result, opening } = useRun<DecideResult>();
  const { options, choice, answer, conditions, next_step } = result;
  const strike = opening.filter((block) => block.type === "text" && block.label.startsWith("Without "));
  const isOnlyInMemo = !answer && !conditions.length && !result.assessments.length;
  if (!options.length) return <Verdict />;
  return (
    <Verdict brief tone={options.find((each) => each.text === choice)?.id}>
      {result.out_of_date && <OutOfDate />}
      <Blocks blocks={isOnlyInMemo ? opening : strike} />
      {answer && (
        <p class="prose answer">
          <Figured text={answer} />
        </p>
      )}
      <Points title="On these conditions" texts={conditions} />
      {next_step && (
        <p>
          <strong>Next step: </strong>
          <Figured text={next_step} />
        </p>
      )}
      {!result.assessments.length && <Shares />}
    </Verdict>
  );
}

const OutOfDate = () => (
  <p class="stopped">
    <b>Out of date.</b> Evidence was struck or changed after this ruling. Rejudge or reopen it for a new one.
  </p>
);

export const Points = ({ title, texts }: { title: string; texts: string[] }) =>
  texts.length ? (
    <div class="stack">
      <h3>{title}</h3>
      <ul>
        {texts.map((text) => (
          <li>
            <Figured text={text} />
          </li>
        ))}
      </ul>
    </div>
  ) : null;

export function Shares() {
  const { options, evidence_score: score } = useRun<DecideResult>().result;
  if (!score?.findings.length) return null;
  return (
    <div>
      <small>Share of the evidence, computed by code</small>
      {options.map(({ id, text }) => (
        <Bar label={text} tone={id} value={(id === "for" ? 1 + score.lean : 1 - score.lean) / 2} />
      ))}
    </div>
  );
}

export function Changes() {
  const [first, ...rest] = useRun<DecideResult>().result.changes;
  if (!first) return null;
  return (
    <div class="changes">
      <Card title="What changed">
        <p>{first.text}</p>
        {rest.length > 0 && (
          <ul class="soft">
            {rest.map(({ text }) => (
              <li>{text}</li>
            ))}
          </ul>
        )}
      </Card>
    </div>
  );
}
