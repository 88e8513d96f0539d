// What a decision opens with: the answer, its conditions and what changed.
import { useRun } from "../live";
import { Bar, Card } from "../parts/basics";
import { Blocks } from "../parts/Blocks";
import { Verdict } from "../parts/Verdict";
import type { DecideResult } from "../types";
import { counted } from "../words";
import { Figured } from "./Figured";
import { canReopen, Reopen } from "./Reopen";

export function Answer() {
  const { result, opening } = useRun<DecideResult>();
  const { options, choice, answer, conditions, next_step } = result;
  const strike = opening.filter((block) => block.type === "text" && block.label.startsWith("Without "));
  const isOnlyInMemo = !answer && !conditions.length && !result.assessments.length;
  if (!options.length) return <Verdict />;
  return (
    <Verdict brief tone={options.find(({ text }) => text === choice)?.id}>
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
      <Offered />
      <Stale />
    </Verdict>
  );
}

/** A course that the framer found in the sources, and that nobody argued for. */
function Offered() {
  const { result } = useRun<DecideResult>();
  const { offered, options } = result;
  if (!offered || options.some(({ text }) => text === offered)) return null;
  return (
    <div class="offer row">
      <p>
        <strong>Not debated, but put forward in the sources: </strong>
        {offered}
      </p>
      {canReopen(result) && (
        <Reopen label="Debate it too" added={{ options: [offered] }}>
          <p>This becomes a further option, with an advocate of its own: {offered}</p>
        </Reopen>
      )}
    </div>
  );
}

function Stale() {
  const { result, showClaims } = useRun<DecideResult>();
  const stale = result.claims.filter((claim) => claim.stale);
  if (!stale.length) return null;
  const lead = "What they quote has been changed, replaced or struck, so they no longer count.";
  return (
    <p>
      <button class="link" onClick={() => showClaims("Stale claims", lead, stale)}>
        {counted(stale.length, "claim is", "claims are")} stale
      </button>
      <span class="soft">, because the evidence has changed.</span>
    </p>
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
  const { result, keyless } = useRun<DecideResult>();
  const { options, choice, assessments, evidence_score: score } = result;
  if (!score?.findings.length) return null;
  // With no judge, shares that did not give the verdict would be taken for one.
  if (keyless && (!choice || assessments.length > 0)) return null;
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
