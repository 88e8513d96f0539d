// The questions that have been worked on, each with its current answer.
import { useChoices } from "../address";
import { getCases } from "../api";
import { useLoad, useTitle } from "../hooks";
import { Badge, Problem, Status, Waiting } from "../parts/basics";
import { Field } from "../parts/forms";
import type { ListedCase } from "../types";
import { when } from "../words";
import { Start } from "./Start";

const [PAGE, REFRESH, TYPING_PAUSE] = [50, 3_000, 150];

const RECENT = 4;

/** The cases that were worked on last, above the form for a new question. */
export function Home() {
  const { value: cases, error } = useLoad(() => getCases("", 0, RECENT), []);
  if (!cases && !error) return <Waiting />;
  return (
    <>
      {!!cases?.length && (
        <section class="stack recent">
          <div class="row">
            <h2>Your cases</h2>
            <a href="#/cases">See them all</a>
          </div>
          <ul class="runs">
            {cases.map((listed) => (
              <Row key={listed.id} {...listed} />
            ))}
          </ul>
        </section>
      )}
      <Start />
    </>
  );
}

export function Cases() {
  const [{ q, page }, choose] = useChoices("q", "page");
  const number = Math.max(1, parseInt(page) || 1);
  // One more than a page is fetched, to learn whether another follows.
  const { value: cases, error } = useLoad(() => getCases(q, (number - 1) * PAGE, PAGE + 1), [q, number], {
    delay: q ? TYPING_PAUSE : 0,
    every: REFRESH,
  });
  useTitle("Cases");
  const turn = (to: number) => (choose({ page: to > 1 ? `${to}` : "" }), document.querySelector("main")!.focus());
  return (
    <>
      <h1>Cases</h1>
      <div role="search">
        <Field label="Search">
          <input
            type="search"
            placeholder="Words of a question or an answer"
            value={q}
            onInput={(event) => choose({ q: event.currentTarget.value, page: "" })}
          />
        </Field>
      </div>
      {cases ? (
        <Problem error={error && new Error(`${error.message} This list may be out of date.`)} />
      ) : (
        <Waiting error={error} />
      )}
      <ul class="runs">
        {cases?.slice(0, PAGE).map((each) => (
          <Row key={each.id} {...each} />
        ))}
      </ul>
      {cases?.length === 0 && (
        <p class="empty">
          No case {q ? "fits that" : "yet"}. <a href="#/start">Ask a question.</a>
        </p>
      )}
      <div class="actions">
        {number > 1 && <button onClick={() => turn(number - 1)}>Newer</button>}
        {cases && cases.length > PAGE && <button onClick={() => turn(number + 1)}>Older</button>}
      </div>
    </>
  );
}

const Row = ({ id, questions, current, latest }: ListedCase) => (
  <li>
    <div>
      {(questions.length ? questions : [current]).map(({ question, summary }, n) => (
        <>
          <a href={question === current.question ? `#/cases/${id}` : `#/runs/${questions[n]!.run}`}>{question}</a>
          <p class="soft">{summary}</p>
        </>
      ))}
      <div class="tags">
        {latest.status !== "complete" && <Status run={latest} />}
        {questions.some((answer) => answer.out_of_date) && <Badge word="out of date" />}
        <small>{when(latest.created_at)}</small>
      </div>
    </div>
  </li>
);
