// The form for a new run. The arena is the same form, set to a match.
import { useState } from "preact/hooks";
import { send } from "../api";
import { goToRun } from "../address";
import { useAction, useLoad, useTitle } from "../hooks";
import { Card, Field, Problem } from "../parts/basics";
import { KeyFields, ModelChoice, useSetup } from "../parts/casting";
import { Documents } from "../parts/Documents";
import { type Chosen, Options } from "../parts/Options";
import type { Estimate, Document } from "../types";
import { capital, cost, counted } from "../words";

const TYPING_PAUSE = 500;

export function Start({ arena }: { arena: boolean }) {
  const setup = useSetup();
  const [first = "", second = first] = setup.models;
  const [name, setName] = useState(arena ? "match" : "decide");
  const [fields, setFields] = useState({ question: "", context: "", model: first, web: "", budget: "" });
  const [roles, setRoles] = useState<Record<string, string>>({ for: first, against: second });
  const [options, setOptions] = useState<Chosen>({});
  const [documents, setDocuments] = useState<Document[]>([]);
  const [keyEdits, setKeyEdits] = useState(0);
  const { act, busy, error } = useAction();
  useTitle(arena ? "Arena" : "Start");

  const format = setup.formats.find((each) => each.name === name)!;
  const set = (changed: Partial<typeof fields>) => setFields({ ...fields, ...changed });
  const cast = Object.fromEntries(format.roles.flatMap((role) => (roles[role] ? [[role, roles[role]]] : [])));
  const asked = {
    ...fields,
    format: name,
    // The default model is left unnamed, so that the operator's own casting of roles still holds.
    model: fields.model && (fields.model !== setup.default_model || name === "match") ? fields.model : null,
    web: fields.web || null,
    budget: fields.budget ? +fields.budget : null,
    roles: cast,
    options,
  };
  const estimate = useLoad(
    async () => (fields.question.trim() ? send<Estimate>("estimate", { ...asked, documents }) : undefined),
    [JSON.stringify(asked), documents, keyEdits],
    { delay: TYPING_PAUSE },
  );
  const roleChoice = (role: string, label: string, blank?: string) => (
    <ModelChoice
      key={role}
      label={label}
      blank={blank}
      value={roles[role] ?? ""}
      set={(model) => setRoles({ ...roles, [role]: model })}
    />
  );
  const debaters: string[] = name === "match" ? ["for", "against"] : [];

  return (
    <form
      class="start"
      onSubmit={(event) => (event.preventDefault(), act(() => send("runs", { ...asked, documents }).then(goToRun)))}
    >
      <div class="lead">
        <h1>{arena ? "Two models, one motion" : "What should be argued?"}</h1>
        <p class="soft">
          {arena
            ? "A jury votes before and after. The side that gains the most votes wins."
            : "Models argue it, and code checks every quotation against its source."}
        </p>
      </div>
      {!arena && (
        <fieldset class="formats" aria-label="Format">
          {setup.formats.map((each) => (
            <label>
              <input
                type="radio"
                name="format"
                value={each.name}
                checked={each === format}
                onChange={() => (setName(each.name), setOptions({}))}
              />
              <b>{capital(each.name)}</b>
              <small>{each.about}</small>
            </label>
          ))}
        </fieldset>
      )}
      <Card>
        <Field label={capital(format.noun)}>
          <textarea
            class="question"
            required
            rows={2}
            maxLength={2000}
            value={fields.question}
            onInput={(event) => set({ question: event.currentTarget.value })}
          />
        </Field>
        <div class="fields">{debaters.map((side) => roleChoice(side, `Debater ${side}`))}</div>
        <Documents value={documents} set={setDocuments} />
        <Field label="Your goals and constraints (optional)">
          <textarea rows={2} value={fields.context} onInput={(event) => set({ context: event.currentTarget.value })} />
        </Field>
        <details>
          <summary>Options and roles</summary>
          <div class="fields" key={name}>
            <Options offers={format.options} chosen={options} set={setOptions} />
            <Field label="Budget in USD" hint={`A hard cap, up to $${setup.max_budget}.`}>
              <input
                type="number"
                min={0}
                max={setup.max_budget}
                step="any"
                placeholder={`${setup.budget}`}
                value={fields.budget}
                onInput={(event) => set({ budget: event.currentTarget.value })}
              />
            </Field>
          </div>
          <div class="fields">
            {format.roles
              .filter((role) => !debaters.includes(role))
              .map((role) => roleChoice(role, capital(role), "The run's model"))}
          </div>
        </details>
      </Card>
      <Card>
        <ModelChoice label={debaters.length ? "Jury" : "Model"} value={fields.model} set={(model) => set({ model })} />
        {!setup.models.length && (
          <p class="soft">
            This server has no model of its own. Bring a key, or install the local extra for the embedded one.
          </p>
        )}
        <KeyFields models={[fields.model, ...Object.values(cast)]} changed={() => setKeyEdits(keyEdits + 1)} />
        <Field label="Web search" hint={setup.web ? undefined : "To offer it, start the server with --web."}>
          <select disabled={!setup.web} onChange={(event) => set({ web: event.currentTarget.value })}>
            <option value="">Off</option>
            {setup.web && <option value={setup.web}>{capital(setup.web)}</option>}
          </select>
        </Field>
        <Forecast estimate={estimate.value} obstacle={error ? undefined : estimate.error} />
        <Problem error={error} />
        <button class="primary" disabled={busy}>
          {busy ? "Getting ready…" : "Start"}
        </button>
        {estimate.value?.notices.map((notice) => (
          <small>{notice}</small>
        ))}
        {busy && fields.model.startsWith("local:") && <small>The embedded models are downloaded on first use.</small>}
      </Card>
    </form>
  );
}

function Forecast({ estimate, obstacle }: { estimate?: Estimate; obstacle?: Error }) {
  return (
    <div class="estimate" aria-live="polite">
      <small>Estimated cost</small>
      {estimate ? (
        <b>
          {cost(estimate.usage)} · {counted(estimate.usage.calls, "call")}
        </b>
      ) : (
        <span class="soft">{obstacle?.message ?? "It appears as you type."}</span>
      )}
      {estimate?.sources.skipped.map((each) => (
        <small class="clerk">
          Skipped {each.source}: {each.reason}.
        </small>
      ))}
    </div>
  );
}
