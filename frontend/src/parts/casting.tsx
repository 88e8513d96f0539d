// Choosing models, and giving a key for them.
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { keys } from "../api";
import type { Setup } from "../types";
import { Field } from "./basics";

export const SetupContext = createContext<Setup | null>(null);
export const useSetup = () => useContext(SetupContext)!;

interface Choice {
  label: string;
  value: string;
  set: (model: string) => void;
  blank?: string;
}

export function ModelChoice({ label, value, set, blank }: Choice) {
  const { models, providers } = useSetup();
  const [typing, setTyping] = useState(!models.length && !blank);
  if (typing)
    return (
      <Field label={label} hint={`PROVIDER:NAME, with your own key for ${providers.join(", ")}.`}>
        <input
          value={value}
          placeholder="openrouter:vendor/name"
          spellcheck={false}
          onInput={(event) => set(event.currentTarget.value.trim())}
        />
      </Field>
    );
  const choose = (model: string) => (model === "other" ? (setTyping(true), set("")) : set(model));
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => choose(event.currentTarget.value)}>
        {blank && <option value="">{blank}</option>}
        {models.map((model) => (
          <option value={model}>{model}</option>
        ))}
        <option value="other">Another, with my own key…</option>
      </select>
    </Field>
  );
}

/** One field for each provider of these models that takes a key. */
export function KeyFields({ models, changed }: { models: string[]; changed?: () => void }) {
  const { providers } = useSetup();
  const used = [...providers, "compat"].filter((provider) => models.some((model) => model.startsWith(`${provider}:`)));
  return (
    <>
      {used.map((provider) => (
        <Field
          key={provider}
          label={`Your ${provider} key (optional)`}
          hint="It is held in memory for the run, and never stored."
        >
          <input
            type="password"
            autocomplete="off"
            defaultValue={keys.get(provider)}
            onInput={(event) => (keys.set(provider, event.currentTarget.value.trim()), changed?.())}
          />
        </Field>
      ))}
    </>
  );
}
