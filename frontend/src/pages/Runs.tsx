import { goToRun, useChoices } from "../address";
import { getRuns, isSite, send } from "../api";
import { useSetup } from "../forms/casting";
import { Field, SearchField } from "../forms/fields";
import { useTitle } from "../hooks";
import { PlainActions } from "../parts/Actions";
import { ActionButton, Badge, Status } from "../parts/basics";
import { focusPage, PagedList, usePage } from "../parts/PagedList";
import type { ListedRun } from "../types";
import { HIDDEN, isBlind, matchesIn, useSeen } from "../visitor";
import { modelNamer, when } from "../words";

const MODELS_SHOWN = 3;

export function Runs() {
  const setup = useSetup();
  const [{ page: _, ...filter }, choose] = useChoices("q", "format", "status", "page");
  const page = usePage((offset, limit) => getRuns({ ...filter, offset, limit }), Object.values(filter));
  useTitle("Runs");

  const formats = isSite ? [] : [...setup.formats.map(({ name }) => name), "tournament", "compare", "contest"];
  const choice = (name: "format" | "status", label: string, options: string[]) => (
    <Field label={label}>
      <select
        aria-label={label}
        value={filter[name]}
        onChange={(event) => choose({ [name]: event.currentTarget.value, page: "" })}
      >
        <option value="">All</option>
        {[...new Set([...options, ...(page.value ?? []).map((run) => run[name]), filter[name]])]
          .sort()
          .map((option) => option && <option>{option}</option>)}
      </select>
    </Field>
  );
  const isFiltered = page.number > 1 || Object.values(filter).some(Boolean);
  const deleted = () => {
    page.reload();
    focusPage();
  };
  return (
    <>
      <h1>Runs</h1>
      <div class="fields" role="search">
        <SearchField
          label="Search"
          hint="Words, a model or an id"
          value={filter.q}
          set={(q) => choose({ q, page: "" })}
        />
        {choice("format", "Format", formats)}
        {choice("status", "Status", ["complete", "running", "stopped"])}
      </div>
      <PagedList page={page} empty={isFiltered ? "No run fits that." : <NoRuns />}>
        {(run) => <Row key={run.id} run={run} deleted={deleted} />}
      </PagedList>
    </>
  );
}

const NoRuns = () => (
  <>
    No runs yet. <a href="#/start">Start one.</a>
  </>
);

function modelsOf({ models }: ListedRun) {
  const more = models.length - MODELS_SHOWN;
  return models.slice(0, MODELS_SHOWN).map(modelNamer(models)).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function Row({ run, deleted }: { run: ListedRun; deleted: () => void }) {
  const blind = isBlind(run.id);
  useSeen(matchesIn([run]));
  return (
    <li>
      <div>
        <a href={`#/runs/${run.id}`}>{run.question}</a>
        <p class="soft">{blind ? HIDDEN : run.summary}</p>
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
        <PlainActions run={run} deleted={deleted}>
          {run.status === "stopped" && !run.needs_answer && (
            <ActionButton action={() => send(`runs/${run.id}/resume`).then(goToRun)}>Resume</ActionButton>
          )}
        </PlainActions>
      )}
    </li>
  );
}
