// What can be done with a run: cancel, resume, rejudge, contest, export and delete.
import { useRef, useState } from "preact/hooks";
import { goToRun } from "../address";
import { downloadExport, get, send } from "../api";
import { hasCase } from "../case/useCase";
import { canReopen, DECISIONS, Reopen } from "../decision/Reopen";
import { ModelChoice } from "../forms/casting";
import { Documents } from "../forms/Documents";
import { FormDialog } from "../forms/fields";
import { KeyFields } from "../forms/keys";
import { useAction } from "../hooks";
import { useRun } from "../live";
import type { ContestResult, Document, RunSummary, TournamentResult } from "../types";
import { giveUpVotes, matchesIn } from "../visitor";
import { ActionButton, Menu, type Parent, Problem } from "./basics";
import { Resume } from "./Resume";

type Props = Parent<{ run: RunSummary; part?: boolean; deleted?: () => void }>;

/** Cancel, Export and Delete, after any other actions. A study's `part` is cancelled and deleted with it. */
export function PlainActions({ run, part, deleted, children }: Props) {
  const { act, error } = useAction();
  const row = useRef<HTMLDivElement>(null);
  const remove = async () => {
    if (confirm(`Delete this run for good?\n\n${run.question}`))
      await send(`runs/${run.id}`, {}, "DELETE").then(deleted);
  };
  const exportAs = async (format: string) => {
    const debates = run.format === "tournament" ? (await get<TournamentResult>(`api/runs/${run.id}`)).debates : [];
    if (giveUpVotes([...matchesIn([run]), ...debates.map(({ id }) => id)])) await downloadExport(run.id, format);
  };
  const formats = {
    pdf: "PDF",
    docx: "Word",
    ...(DECISIONS.includes(run.format) && { xlsx: "Excel workings" }),
    markdown: "Markdown",
    html: "HTML",
    json: "JSON",
    ...(run.format === "tournament" && { csv: "CSV" }),
  };
  return (
    <div class="actions" role="group" aria-label="Actions" ref={row} tabIndex={-1}>
      {children}
      {/* Cancel is about to go, so the row takes the focus, and Resume will be next from there. */}
      {run.status === "running" && !part && <Cancel id={run.id} pressed={() => row.current!.focus()} />}
      <Menu label="Export">
        {Object.entries(formats).map(([format, label]) => (
          <button onClick={() => act(() => exportAs(format))}>{label}</button>
        ))}
      </Menu>
      {run.status !== "running" && !part && deleted && <ActionButton action={remove}>Delete</ActionButton>}
      <Problem error={error} />
    </div>
  );
}

export function Cancel({ id, pressed }: { id: string; pressed?: () => void }) {
  const [isStopping, setStopping] = useState(false);
  const cancel = async () => {
    pressed?.();
    await send(`runs/${id}/cancel`);
    setStopping(true);
  };
  return (
    <ActionButton action={cancel} disabled={isStopping}>
      {isStopping ? "Stopping…" : "Cancel"}
    </ActionButton>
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

/** Rejudge and Test new documents. A decision has these among the ways to reopen it. */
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
  const tested = within?.history.find(({ id }) => id === result.parent);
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
    <FormDialog
      label="Rejudge"
      submit={() => send(`runs/${result.id}/rejudge`, { model: model || null }).then(goToRun)}
    >
      <p class="soft">The debate is kept, and only the judge is called again. The ruling is stored as a linked run.</p>
      <ModelChoice label="Judge" blank="The same judge" value={model} set={setModel} />
      <KeyFields models={[model]} />
    </FormDialog>
  );
}

function NewDocuments() {
  const { result } = useRun();
  const [documents, setDocuments] = useState<Document[]>([]);
  return (
    <FormDialog
      label="Test new documents"
      submit={() => send(`runs/${result.id}/contest`, { documents }).then(goToRun)}
    >
      <p class="soft">
        The clerk reads them against the claims that stood, and against what each side said would change its mind.
      </p>
      <Documents value={documents} set={setDocuments} />
    </FormDialog>
  );
}
