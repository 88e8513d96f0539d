// What can be done with a run: cancel, resume, rejudge, contest, export and delete.
import { useRef, useState } from "preact/hooks";
import { goToRun } from "../address";
import { download, get, send } from "../api";
import { hasCase } from "../case/useCase";
import { canReopen, Reopen } from "../decision/Reopen";
import { useAction } from "../hooks";
import { useRun } from "../live";
import type { ContestResult, Document, RunSummary, TournamentResult } from "../types";
import { giveUpVotes, matchesIn } from "../visitor";
import { Menu, type Parent, Problem } from "./basics";
import { ModelChoice } from "./casting";
import { Documents } from "./Documents";
import { Asking } from "./forms";
import { KeyFields } from "./keys";
import { Resume } from "./Resume";

type Plain = Parent<{ run: RunSummary; part?: boolean; changed?: () => void; deleted?: () => void }>;

/** Those that need nothing more from the user, after any others. A study's `part` is cancelled and deleted with it. */
export function PlainActions({ run, part, changed, deleted, children }: Plain) {
  const { act, busy, error } = useAction();
  const [cancelled, setCancelled] = useState(false);
  const row = useRef<HTMLDivElement>(null);
  if (cancelled && run.status !== "running") setCancelled(false);
  const cancel = () => {
    row.current!.focus(); // The button is about to go, and Resume will be next from here.
    act(() => send(`runs/${run.id}/cancel`).then(() => (setCancelled(true), changed?.())));
  };
  const remove = () =>
    confirm(`Delete this run for good?\n\n${run.question}`) &&
    act(() => send(`runs/${run.id}`, {}, "DELETE").then(deleted));
  const exportAs = async (format: string) => {
    const debates = run.format === "tournament" ? (await get<TournamentResult>(`api/runs/${run.id}`)).debates : [];
    if (giveUpVotes([...matchesIn([run]), ...debates.map(({ id }) => id)])) await download(run.id, format);
  };
  const formats = {
    pdf: "PDF",
    docx: "Word",
    ...(["decide", "solo", "panel"].includes(run.format) && { xlsx: "Excel workings" }),
    markdown: "Markdown",
    html: "HTML",
    json: "JSON",
    ...(run.format === "tournament" && { csv: "CSV" }),
  };
  return (
    <div class="actions" role="group" aria-label="Actions" ref={row} tabIndex={-1}>
      {children}
      {run.status === "running" && !part && (
        <button disabled={busy || cancelled} onClick={cancel}>
          {cancelled ? "Stopping…" : "Cancel"}
        </button>
      )}
      <Menu label="Export">
        {Object.entries(formats).map(([format, label]) => (
          <button onClick={() => act(() => exportAs(format))}>{label}</button>
        ))}
      </Menu>
      {run.status !== "running" && !part && deleted && <button onClick={remove}>Delete</button>}
      <Problem error={error} />
    </div>
  );
}

export function RunActions() {
  const { result } = useRun();
  const deleted = hasCase(result) ? undefined : () => (location.hash = "#/runs"); // A case is deleted from its details.
  return (
    <PlainActions run={result} part={!!result.study} deleted={deleted}>
      {result.status === "stopped" && !result.study && !result.needs_answer && <Resume />}
      {result.format === "contest" && <AfterTest />}
      {!canReopen(result) && <SecondLooks />}
    </PlainActions>
  );
}

/** A decision has these among the ways to reopen it. */
export function SecondLooks() {
  const { rejudgeable, contestable } = useRun();
  return (
    <>
      {rejudgeable && <Rejudge />}
      {contestable && <NewDocuments />}
    </>
  );
}

/** New documents that tell against a run are taken into its case. */
function AfterTest() {
  const { result, case: within } = useRun<ContestResult>();
  const tested = within?.history.find((each) => each.id === result.parent);
  if (!result.reopen || !tested) return null;
  if (!canReopen(tested))
    return <button onClick={() => (location.hash = `#/start/${result.id}/${tested.format}`)}>Ask it again</button>;
  return (
    <Reopen label="Reopen" added={{}}>
      <p>These documents are added to the decision that they were tested against.</p>
    </Reopen>
  );
}

function Rejudge() {
  const { result } = useRun();
  const [model, setModel] = useState("");
  return (
    <Asking label="Rejudge" submit={() => send(`runs/${result.id}/rejudge`, { model: model || null }).then(goToRun)}>
      <p class="soft">The debate is kept, and only the judge is called again. The ruling is stored as a linked run.</p>
      <ModelChoice label="Judge" blank="The same judge" value={model} set={setModel} />
      <KeyFields models={[model]} />
    </Asking>
  );
}

function NewDocuments() {
  const { result } = useRun();
  const [documents, setDocuments] = useState<Document[]>([]);
  return (
    <Asking label="Test new documents" submit={() => send(`runs/${result.id}/contest`, { documents }).then(goToRun)}>
      <p class="soft">
        The clerk reads them against the claims that stood, and against what each side said would change its mind.
      </p>
      <Documents value={documents} set={setDocuments} />
    </Asking>
  );
}
