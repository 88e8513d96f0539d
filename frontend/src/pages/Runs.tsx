import { goToRun, useChoices } from "../address";
import { getRuns, isSite, send } from "../api";
import { useAction, useLoad, useTitle } from "../hooks";
import { PlainActions } from "../parts/Actions";
import { Badge, Problem, Status, Waiting } from "../parts/basics";
import { useSetup } from "../parts/casting";
import { Field } from "../parts/forms";
import type { ListedRun } from "../types";
import { isBlind, matchesIn, useSeen } from "../visitor";
import { modelNamer, when } from "../words";

const [PAGE, REFRESH, TYPING_PAUSE, MODELS_SHOWN] = [50, 3_000, 150, 3];

const focusPage = () => document.querySelector("main")!.focus();

export function Runs() {
  const setup = useSetup();
  const [{ page, ...filter }, choose] = useChoices("q", "format", "status", "page");
  const number = Math.max(1, parseInt(page) || 1);
  // One more than a page is fetched, to learn whether another follows.
  const list = useLoad(
    () => getRuns({ ...filter, offset: (number - 1) * PAGE, limit: PAGE + 1 }),
    [...Object.values(filter), number],
    { delay: filter.q ? TYPING_PAUSE : 0, every: isSite ? 0 : REFRESH },
  );
  const { value: runs, error } = list;
  useTitle("Runs");

  const formats = isSite ? [] : [...setup.formats.map((each) => each.name), "tournament", "compare", "contest"];
  const choice = (name: "format" | "status", label: string, options: string[]) => (
    <Field label={label}>
      <select
        aria-label={label}
        value={filter[name]}
        onChange={(event) => choose({ [name]: event.currentTarget.value, page: "" })}
      >
        <option value="">All</option>
        {[...new Set([...options, ...(runs ?? []).map((run) => run[name]), filter[name]])]
          .sort()
          .map((each) => each && <option>{each}</option>)}
      </select>
    </Field>
  );
  const turn = (to: number) => (choose({ page: to > 1 ? `${to}` : "" }), focusPage(), scrollTo(0, 0));
  return (
    <>
      <h1>Runs</h1>
      <div class="fields" role="search">
        <Field label="Search">
          <input
            type="search"
            placeholder="Words, a model or an id"
            value={filter.q}
            onInput={(event) => choose({ q: event.currentTarget.value, page: "" })}
          />
        </Field>
        {choice("format", "Format", formats)}
        {choice("status", "Status", ["complete", "running", "stopped"])}
      </div>
      {runs ? (
        <Problem error={error && new Error(`${error.message} This list may be out of date.`)} />
      ) : (
        <Waiting error={error} />
      )}
      <ul class="runs">
        {runs?.slice(0, PAGE).map((run) => (
          <Row key={run.id} run={run} changed={list.reload} />
        ))}
      </ul>
      {runs?.length === 0 && <Empty filtered={number > 1 || Object.values(filter).some(Boolean)} />}
      <div class="actions">
        {number > 1 && <button onClick={() => turn(number - 1)}>Newer</button>}
        {runs && runs.length > PAGE && <button onClick={() => turn(number + 1)}>Older</button>}
      </div>
    </>
  );
}

const Empty = ({ filtered }: { filtered: boolean }) => (
  <p class="empty">
    {filtered ? (
      "No run fits that."
    ) : (
      <>
        No runs yet. <a href="#/start">Start one.</a>
      </>
    )}
  </p>
);

function modelsOf({ models }: ListedRun) {
  const more = models.length - MODELS_SHOWN;
  return models.slice(0, MODELS_SHOWN).map(modelNamer(models)).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function Row({ run, changed }: { run: ListedRun; changed: () => void }) {
  const { act, busy, error } = useAction();
  const resume = () => act(() => send(`runs/${run.id}/resume`).then(goToRun));
  const blind = isBlind(run.id);
  useSeen(matchesIn([run]));
  return (
    <li>
      <div>
        <a href={`#/runs/${run.id}`}>{run.question}</a>
        <p class="soft">{blind ? "Hidden until your second vote." : run.summary}</p>
        <div class="tags">
          <Badge word={run.format} />
          <Status run={run} />
          <small>
            {[when(run.created_at), run.id, !blind && modelsOf(run)].filter(Boolean).join(" · ")}
            {run.parent && (
              <>
                {" "}
                · <a href={`#/runs/${run.parent}`}>follows {run.parent}</a>
              </>
            )}
          </small>
        </div>
      </div>
      {!isSite && (
        <PlainActions run={run} changed={changed} deleted={() => (changed(), focusPage())}>
          {run.status === "stopped" && !run.needs_answer && (
            <button aria-disabled={busy} onClick={resume}>
              Resume
            </button>
          )}
          <Problem error={error} />
        </PlainActions>
      )}
    </li>
  );
}
