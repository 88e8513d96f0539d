import { useEffect, useState } from "preact/hooks";
import { getRuns, isSite, send } from "../api";
import { goToRun } from "../address";
import { useAction, useLoad, useTitle } from "../hooks";
import { PlainActions } from "../parts/Actions";
import { Badge, Field, Problem } from "../parts/basics";
import type { RunSummary } from "../types";
import { when } from "../words";

const PAGE = 50;
const REFRESH = 3_000;

export function Runs() {
  const { value: runs, error, reload } = useLoad(getRuns, []);
  const [filter, setFilter] = useState({ words: "", format: "", status: "" });
  const [most, setMost] = useState(PAGE);
  useTitle("Runs");
  useEffect(() => {
    const timer = isSite ? undefined : setInterval(reload, REFRESH);
    return () => clearInterval(timer);
  }, []);
  if (!runs) return <Problem error={error} />;

  const shown = runs.filter(
    (run) =>
      ["", run.format].includes(filter.format) &&
      ["", run.status].includes(filter.status) &&
      `${run.id} ${run.question} ${run.summary}`.toLowerCase().includes(filter.words.toLowerCase()),
  );
  const choice = (name: "format" | "status", label: string) => (
    <Field label={label}>
      <select value={filter[name]} onChange={(event) => setFilter({ ...filter, [name]: event.currentTarget.value })}>
        <option value="">All</option>
        {[...new Set([...runs.map((run) => run[name]), filter[name]])]
          .sort()
          .map((each) => each && <option>{each}</option>)}
      </select>
    </Field>
  );
  return (
    <>
      <h1>Runs</h1>
      <div class="fields filters" role="search">
        <Field label="Search">
          <input type="search" onInput={(event) => setFilter({ ...filter, words: event.currentTarget.value })} />
        </Field>
        {choice("format", "Format")}
        {choice("status", "Status")}
      </div>
      <ul class="runs">
        {shown.slice(0, most).map((run) => (
          <Row key={run.id} run={run} changed={reload} />
        ))}
      </ul>
      {shown.length > most && <button onClick={() => setMost(most + PAGE)}>Show more</button>}
      {!shown.length && (
        <p class="empty">
          {runs.length ? (
            "No run fits that."
          ) : (
            <>
              No runs yet. <a href="#/start">Start one.</a>
            </>
          )}
        </p>
      )}
    </>
  );
}

function Row({ run, changed }: { run: RunSummary; changed: () => void }) {
  const { act, busy, error } = useAction();
  const resume = () => act(() => send(`runs/${run.id}/resume`).then(goToRun));
  return (
    <li>
      <div>
        <a href={`#/runs/${run.id}`}>{run.question}</a>
        {run.summary && <p class="soft">{run.summary}</p>}
        <div class="tags">
          <Badge word={run.format} />
          <Badge word={run.status} />
          <small>
            {when(run.created_at)} · {run.id}
            {run.parent && `, linked to ${run.parent}`}
          </small>
        </div>
      </div>
      {!isSite && (
        <div class="actions">
          {run.status === "stopped" && (
            <button disabled={busy} onClick={resume}>
              Resume
            </button>
          )}
          <PlainActions run={run} changed={changed} deleted={changed} />
          <Problem error={error} />
        </div>
      )}
    </li>
  );
}
