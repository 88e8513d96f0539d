// The questions that have been worked on, each with its current answer.
import { useChoices } from "../address";
import { getCases } from "../api";
import { useLoad, useTitle } from "../hooks";
import { Problem, Status, Waiting } from "../parts/basics";
import { Field } from "../parts/forms";
import type { ListedCase } from "../types";
import { counted, when } from "../words";

const [PAGE, REFRESH, TYPING_PAUSE] = [50, 3_000, 150];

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

const Row = ({ id, questions, current, latest, runs }: ListedCase) => (
  <li>
    <div>
      {(questions.length ? questions : [current]).map(({ question, summary }) => (
        <>
          <a href={`#/cases/${id}`}>{question}</a>
          <p class="soft">{summary}</p>
        </>
      ))}
      <div class="tags">
        {latest.status !== "complete" && <Status run={latest} />}
        <small>
          {counted(runs, "run")} · {when(latest.created_at)}
        </small>
      </div>
    </div>
  </li>
);
