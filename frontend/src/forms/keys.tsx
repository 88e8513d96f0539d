// Asking for the visitor's own provider keys.
import { useState } from "preact/hooks";
import { Dialog } from "../parts/basics";
import { ask, keys } from "../session";
import { useSetup } from "./casting";
import { Field, Form } from "./fields";

function KeyField({ provider, required, changed }: { provider: string; required: boolean; changed?: () => void }) {
  const keep = (key: string) => {
    keys.set(provider, key.trim());
    changed?.();
  };
  return (
    <Field
      label={`Your ${provider} key${required ? "" : " (optional)"}`}
      hint="It is held in memory for the run, and never stored."
    >
      <input
        type="password"
        autocomplete="off"
        required={required}
        defaultValue={keys.get(provider)}
        onInput={(event) => keep(event.currentTarget.value)}
      />
    </Field>
  );
}

/** One field for each provider of these models. A model that the server does not offer needs it. */
export function KeyFields({
  models,
  optional,
  changed,
}: {
  models: string[];
  optional?: boolean;
  changed?: () => void;
}) {
  const { providers, models: offered } = useSetup();
  return (
    <>
      {[...providers, "compat"].map((provider) => {
        const used = models.filter((model) => model.startsWith(`${provider}:`));
        const required = !optional && providers.includes(provider) && used.some((model) => !offered.includes(model));
        return used.length > 0 && <KeyField key={provider} {...{ provider, required, changed }} />;
      })}
    </>
  );
}

/** Opens whenever the server refuses an action for want of a key. The action is then tried again. */
export function KeyPrompt() {
  const [asked, setAsked] = useState<{ provider: string; answer: (given: boolean) => void }>();
  ask.key = (provider) => new Promise((answer) => setAsked({ provider, answer }));
  if (!asked) return null;
  const answer = (given: boolean) => {
    asked.answer(given);
    setAsked(undefined);
  };
  return (
    <Dialog title="This needs your key" close={() => answer(false)}>
      <Form action="Go on" submit={async () => answer(true)}>
        <p class="soft">The server has no {asked.provider} key of its own, and this page forgets yours on a reload.</p>
        <KeyField provider={asked.provider} required />
      </Form>
    </Dialog>
  );
}
