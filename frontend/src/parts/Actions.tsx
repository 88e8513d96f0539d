// What can be done with a run: cancel, resume, rejudge, contest, export and delete.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { download, send } from "../api";
import { goToRun } from "../address";
import { useAction } from "../hooks";
import { useRun } from "../live";
import type { PlanResult, Result, RunSummary, Document } from "../types";
import { Dialog, Field, Problem } from "./basics";
import { KeyFields, ModelChoice } from "./casting";
import { Documents } from "./Documents";

/** Those that need nothing more from the user, for a row of the list as well as a run's page. */
export function PlainActions({
  run,
  part,
  changed,
  deleted,
}: {
  run: RunSummary;
  part?: boolean;
  changed: () => void;
  deleted: () => void;
}) {
  const { act, busy, error } = useAction();
  const [cancelled, setCancelled] = useState(false);
  if (cancelled && run.status !== "running") setCancelled(false);
  const cancel = () => act(() => send(`runs/${run.id}/cancel`).then(() => (setCancelled(true), changed())));
  const remove = () =>
    confirm(`Delete this run for good?\n\n${run.question}`) &&
    act(() => send(`runs/${run.id}`, {}, "DELETE").then(deleted));
  const formats = {
    markdown: "Markdown",
    html: "HTML",
    json: "JSON",
    ...(run.format === "tournament" && { csv: "CSV" }),
  };
  return (
    <>
      {run.status === "running" && !part && (
        <button disabled={busy || cancelled} onClick={cancel}>
          {cancelled ? "Stopping…" : "Cancel"}
        </button>
      )}
      <details class="menu" name="menu">
        <summary>Export</summary>
        <div>
          {Object.entries(formats).map(([format, label]) => (
            <button
              onClick={(event) => (
                event.currentTarget.closest("details")!.removeAttribute("open"),
                act(() => download(run.id, format))
              )}
            >
              {label}
            </button>
          ))}
        </div>
      </details>
      {run.status !== "running" && !part && (
        <button disabled={busy} onClick={remove}>
          Delete
        </button>
      )}
      <Problem error={error} />
    </>
  );
}

export function RunActions() {
  const { result, rejudgeable, contestable } = useRun<Result & Partial<Pick<PlanResult, "pending">>>();
  return (
    <div class="actions">
      {result.status === "stopped" && !result.study && !result.pending && <Resume />}
      {rejudgeable && <Rejudge />}
      {contestable && <NewDocuments />}
      <PlainActions run={result} part={!!result.study} changed={() => {}} deleted={() => (location.hash = "#/runs")} />
    </div>
  );
}

/** A button that opens a small form. */
function Asking({
  label,
  submit,
  children,
}: {
  label: string;
  submit: () => Promise<unknown>;
  children: ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  const { act, busy, error } = useAction();
  return (
    <>
      <button onClick={() => setOpen(true)}>{label}</button>
      {open && (
        <Dialog title={label} close={() => setOpen(false)}>
          <form onSubmit={(event) => (event.preventDefault(), act(() => submit().then(() => setOpen(false))))}>
            {children}
            <Problem error={error} />
            <button class="primary" disabled={busy}>
              Go on
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}

function Resume() {
  const { result, restart } = useRun();
  const [caps, setCaps] = useState<Record<string, number | undefined>>({});
  const [roles, setRoles] = useState<Record<string, string>>({});
  const recast = Object.fromEntries(Object.entries(roles).filter(([, model]) => model));
  const labels = {
    budget: "Budget in USD",
    max_calls: "Most calls",
    ...(result.format === "plan" && { max_steps: "Most tool calls" }),
  };
  return (
    <Asking label="Resume" submit={() => send(`runs/${result.id}/resume`, { ...caps, roles: recast }).then(restart)}>
      <p class="soft">No finished call is repeated. Whatever you leave empty stays as it was.</p>
      <div class="fields">
        {Object.entries(labels).map(([name, label]) => (
          <Field label={label}>
            <input
              type="number"
              min={0}
              step="any"
              onInput={({ currentTarget: { value } }) => setCaps({ ...caps, [name]: value ? +value : undefined })}
            />
          </Field>
        ))}
      </div>
      <KeyFields models={Object.values({ ...result.cast, ...recast })} />
      <details>
        <summary>Recast a role</summary>
        <div class="fields">
          {Object.entries(result.cast).map(([role, model]) => (
            <ModelChoice
              label={role}
              blank={`Still ${model}`}
              value={roles[role] ?? ""}
              set={(chosen) => setRoles({ ...roles, [role]: chosen })}
            />
          ))}
        </div>
      </details>
    </Asking>
  );
}

function Rejudge() {
  const { result } = useRun();
  const [model, setModel] = useState("");
  return (
    <Asking label="Rejudge" submit={() => send(`runs/${result.id}/rejudge`, { model: model || null }).then(goToRun)}>
      <p class="soft">The debate is kept, and only the judge is called again. The ruling is stored as a linked run.</p>
      <ModelChoice label="Judge" blank="The same judge" value={model} set={setModel} />
      <KeyFields models={[model || (result.cast.judge ?? "")]} />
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
      <KeyFields models={Object.values(result.cast)} />
    </Asking>
  );
}
