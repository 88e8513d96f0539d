// The questions that have been worked on, each with its current answer.
import { useChoices } from "../address";
import { getCases } from "../api";
import { SearchField } from "../forms/fields";
import { useLoad, useTitle } from "../hooks";
import { Badge, Status, Waiting } from "../parts/basics";
import { PagedList, usePage } from "../parts/PagedList";
import type { ListedCase } from "../types";
import { when } from "../words";
import { Start } from "./Start";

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
  const [{ q }, choose] = useChoices("q", "page");
  const page = usePage((offset, limit) => getCases(q, offset, limit), [q]);
  useTitle("Cases");
  const empty = (
    <>
      No case {q ? "fits that" : "yet"}. <a href="#/start">Ask a question.</a>
    </>
  );
  return (
    <>
      <h1>Cases</h1>
      <div role="search">
        <SearchField
          label="Search"
          hint="Words of a question or an answer"
          value={q}
          set={(q) => choose({ q, page: "" })}
        />
      </div>
      <PagedList page={page} empty={empty}>
        {(listed) => <Row key={listed.id} {...listed} />}
      </PagedList>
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
