// Choosing models.
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Setup } from "../types";
import { roleName } from "../words";
import { type Controlled, Field } from "./fields";

export const SetupContext = createContext<Setup | null>(null);
export const useSetup = () => useContext(SetupContext)!;

/** Stands for a model of the visitor's own until they have named it. No form can be sent with it. */
export const UNNAMED = "other";

export const isEmbedded = (model: string) => model.startsWith("local:");

function OwnModel({ label, value, set }: Controlled<string> & { label: string }) {
  const { providers, models } = useSetup();
  const named = models.includes(value) || new RegExp(`^(${providers.join("|")}):.`).test(value);
  return (
    <Field label={label} hint={`PROVIDER:NAME, with your own key for ${providers.join(", ")}.`}>
      <input
        ref={(input) =>
          input?.setCustomValidity(named ? "" : "Name the model as PROVIDER:NAME, or choose one offered.")
        }
        value={value === UNNAMED ? "" : value}
        placeholder="openrouter:vendor/name"
        spellcheck={false}
        onInput={(event) => set(event.currentTarget.value.trim() || UNNAMED)}
      />
    </Field>
  );
}

/** One model. `blank` names the choice of none. */
export function ModelChoice({ label, value, set, blank }: Controlled<string> & { label: string; blank?: string }) {
  const { models } = useSetup();
  const [typed, setTyped] = useState("");
  const own = value !== "" && (value === typed || !models.includes(value));
  const pick = (model: string) => {
    setTyped("");
    set(model);
  };
  const type = (model: string) => {
    setTyped(model);
    set(model);
  };
  return (
    <div class="stack">
      <Field label={label}>
        <select value={own ? UNNAMED : value} onChange={(event) => pick(event.currentTarget.value)}>
          {blank && <option value="">{blank}</option>}
          {models.map((model) => (
            <option value={model}>{model}</option>
          ))}
          <option value={UNNAMED}>Another, with my own key…</option>
        </select>
      </Field>
      {own && <OwnModel label="Its name" value={value} set={type} />}
    </div>
  );
}

/** Several models: ticks for those offered, and a field for each of the visitor's own. */
export function ModelsChoice({ label, least, value, set }: Controlled<string[]> & { label: string; least: number }) {
  const { models } = useSetup();
  const lacking = new Set(value).size < least ? `Choose at least ${least}.` : "";
  const toggle = (model: string) =>
    set(value.includes(model) ? value.filter((other) => other !== model) : [...value, model]);
  return (
    <fieldset class="ticks">
      <legend>{label}</legend>
      {models.map((model, n) => (
        <label>
          <input
            type="checkbox"
            ref={(input) => input?.setCustomValidity(n ? "" : lacking)}
            checked={value.includes(model)}
            onChange={() => toggle(model)}
          />
          {model}
        </label>
      ))}
      {value.map(
        (model, n) =>
          !models.includes(model) && (
            <div class="row">
              <OwnModel label="Its name" value={model} set={(named) => set(value.with(n, named))} />
              <button type="button" onClick={() => set(value.toSpliced(n, 1))}>
                Remove
              </button>
            </div>
          ),
      )}
      {lacking && <small class="fault">{lacking}</small>}
      <button type="button" class="link" onClick={() => set([...value, UNNAMED])}>
        Add another, with my own key…
      </button>
    </fieldset>
  );
}

/** A model for any of these roles. */
export function RoleChoices({
  roles,
  blank,
  value,
  set,
}: Controlled<Record<string, string>> & { roles: string[]; blank: (role: string) => string }) {
  return (
    <div class="fields">
      {roles.map((role) => (
        <ModelChoice
          key={role}
          label={roleName(role)}
          blank={blank(role)}
          value={value[role] ?? ""}
          set={(model) => set({ ...value, [role]: model })}
        />
      ))}
    </div>
  );
}

/** Those of the roles that were given a model. */
export const castOf = (roles: string[], chosen: Record<string, string>): Record<string, string> =>
  Object.fromEntries(roles.flatMap((role) => (chosen[role] ? [[role, chosen[role]]] : [])));

/** The offered models that are fit to judge these debaters: others where there are any, and none that is embedded. */
export function impartial(offered: string[], debaters: string[]) {
  const hosted = offered.filter((model) => !isEmbedded(model));
  const others = hosted.filter((model) => !debaters.includes(model));
  return [others, hosted].find((models) => models.length) ?? [...new Set(debaters)];
}
