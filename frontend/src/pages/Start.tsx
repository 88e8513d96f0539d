// The form for a new run of any format.
import { useDraft } from "../draft";
import { useTitle } from "../hooks";
import { castOf, ModelChoice, RoleChoices, UNNAMED, useSetup } from "../parts/casting";
import { Documents } from "../parts/Documents";
import { type Controlled, linesIn, TextField } from "../parts/forms";
import { LAUNCH, Launch } from "../parts/Launch";
import { type Listed, ListFile } from "../parts/ListFile";
import { Options, optionsIn, type Typed, WebChoice } from "../parts/Options";
import type { Given } from "../types";
import { capital, counted } from "../words";

const [MAX_QUESTION, MAX_CLAIMS] = [2_000, 500_000]; // Characters.

/** A check takes a claim on each line, or a file of them. */
function claimsIn(typed: string, file: Listed<Given>) {
  const claims = file?.rows ?? linesIn(typed).map((claim, n) => ({ id: n + 1, claim }));
  if (claims.length < 2 && !file) return { question: typed };
  return { question: `${counted(claims.length, "claim")}${file ? ` in ${file.name}` : ""}`, options: { claims } };
}

export function Start() {
  const setup = useSetup();
  const draft = useDraft("start", {
    ...LAUNCH,
    format: "decide",
    question: "",
    context: "",
    model: setup.models[0] ?? UNNAMED,
    web: "",
    roles: {} as Record<string, string>,
    options: {} as Typed,
    claims: null as Listed<Given>,
  });
  useTitle("Start");
  if (!draft) return null;

  const { value, set } = draft;
  const format = setup.formats.find((each) => each.name === value.format) ?? setup.formats[0]!;
  const isCheck = format.name === "check";
  const roles = castOf(format.roles, value.roles);
  const body = {
    format: format.name,
    question: value.question,
    context: value.context,
    // The default model is left unnamed, so that the operator's own casting of roles still holds.
    model: value.model === setup.default_model ? null : value.model,
    web: (setup.web && value.web) || null,
    roles,
    options: optionsIn(format.options, value.options),
    ...(isCheck && claimsIn(value.question, value.claims)),
  };
  return (
    <Launch
      draft={draft}
      body={body.question.trim() ? body : undefined}
      models={[value.model, ...Object.values(roles)]}
      lead={
        <>
          <h1>What should be argued?</h1>
          <p class="soft">Models argue it, and code checks every quotation against its source.</p>
          <Formats value={format.name} set={(format) => set({ format, options: {} })} />
        </>
      }
      side={
        <>
          <ModelChoice label="Model" value={value.model} set={(model) => set({ model })} />
          <WebChoice value={value.web} set={(web) => set({ web })} />
        </>
      }
    >
      {!(isCheck && value.claims) && (
        <TextField
          label={isCheck ? "Claims, one on each line" : capital(format.noun)}
          class="question"
          required
          maxLength={isCheck ? MAX_CLAIMS : MAX_QUESTION}
          value={value.question}
          set={(question) => set({ question })}
        />
      )}
      {isCheck && <ListFile noun="claim" value={value.claims} set={(claims) => set({ claims })} />}
      <Documents value={value.documents} set={(documents) => set({ documents })} />
      <TextField
        label="Your goals and constraints (optional)"
        value={value.context}
        set={(context) => set({ context })}
      />
      <details>
        <summary>Options and roles</summary>
        <Options offers={format.options} value={value.options} set={(options) => set({ options })} />
        <RoleChoices
          roles={format.roles}
          blank={() => "The run's model"}
          value={value.roles}
          set={(roles) => set({ roles })}
        />
      </details>
    </Launch>
  );
}

/** A match has a page of its own. */
const Formats = ({ value, set }: Controlled<string>) => (
  <fieldset class="formats" aria-label="Format">
    {useSetup().formats.map(({ name, about }) =>
      name === "match" ? (
        <a href="#/arena">
          <b>Match, in the Arena</b>
          <small>{about}</small>
        </a>
      ) : (
        <label>
          <input type="radio" name="format" value={name} checked={name === value} onChange={() => set(name)} />
          <b>{capital(name)}</b>
          <small>{about}</small>
        </label>
      ),
    )}
  </fieldset>
);
