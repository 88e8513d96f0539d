// What `rebut setup` does, for the server's owner: find models, sign in with ChatGPT, test one and save it.
import { useState } from "preact/hooks";
import { get, post } from "../api";
import { isEmbedded, useSetup } from "../forms/casting";
import { Field, withoutReload } from "../forms/fields";
import { useAction, useLoad } from "../hooks";
import { Badge, Card, Problem, Rows } from "../parts/basics";
import type { Choices, ModelChoice, SetupResult, SignInLink, Trial } from "../types";

const WHILE_SIGNING_IN = 1_500; // Milliseconds between looks.

export function DefaultModel({ saved }: { saved: () => void }) {
  const setup = useSetup();
  const [link, setLink] = useState("");
  const [local, setLocal] = useState<ModelChoice[]>();
  const [typed, setTyped] = useState("");
  const [testing, setTesting] = useState("");
  const [result, setResult] = useState<SetupResult>();
  const { act, busy, error } = useAction();
  const look = async () => {
    const found = await get<Choices>("api/owner/choices");
    if (found.chatgpt || found.sign_in_fault) setLink("");
    return found;
  };
  const { value, reload } = useLoad(look, [link], { every: link ? WHILE_SIGNING_IN : 0 });
  if (!value?.is_owner) return null;

  const search = async () => {
    const found = await post<ModelChoice[]>("owner/search", {});
    setLocal(found.filter(({ model }) => !value.choices.some((known) => known.model === model)));
  };
  const choose = async (model: string, base_url?: string | null) => {
    setResult(undefined);
    setTesting(model);
    try {
      setResult(await post<SetupResult>("owner/default", { model, base_url }, "PUT"));
    } finally {
      setTesting("");
    }
    Object.assign(setup, await get("api/setup")); // The forms read it when they are next opened.
    saved();
  };
  const signIn = async () => setLink((await post<SignInLink>("owner/chatgpt", {})).url);
  const signOut = () => post("owner/chatgpt", {}, "DELETE").then(reload);
  const choices = [...(local ?? []), ...value.choices];

  return (
    <Card title="The default model">
      <div class="stack">
        <p>
          {setup.default_model && !isEmbedded(setup.default_model)
            ? `It is ${setup.default_model}.`
            : "None is chosen, so runs use no capable model."}{" "}
          A model is called only when you choose it, and saved only if it works.
        </p>
        {choices.length > 0 && (
          <Rows columns={["Model", "About", "Choose"]}>
            {choices.map(({ model, base_url, about }) => [
              model,
              about,
              <button
                aria-label={`Test and save ${model}`}
                aria-disabled={busy}
                onClick={() => act(() => choose(model, base_url))}
              >
                Test and save
              </button>,
            ])}
          </Rows>
        )}
        <div class="tags">
          <button aria-disabled={busy} onClick={() => act(search)}>
            Look for a local server
          </button>
          <small>
            {local?.length === 0 ? "None was found at" : "It asks only"} {value.addresses.join(", ")}.
          </small>
        </div>
        <div class="tags">
          <button aria-disabled={busy} onClick={() => act(value.chatgpt ? signOut : signIn)}>
            {value.chatgpt ? "Sign out of ChatGPT" : "Sign in with ChatGPT"}
          </button>
          {link ? (
            <a href={link} target="_blank" rel="noreferrer">
              Approve it at OpenAI
            </a>
          ) : (
            <small>{value.sign_in_fault ?? "Runs on it use your plan's allowance."}</small>
          )}
        </div>
        <form onSubmit={withoutReload(() => act(() => choose(typed.trim())))}>
          <Field label="Another model" hint="PROVIDER:NAME, with its key in the server's environment.">
            <input required value={typed} spellcheck={false} onInput={(event) => setTyped(event.currentTarget.value)} />
          </Field>
          <button aria-disabled={busy}>Test and save</button>
        </form>
        <div aria-live="polite">
          {testing && <p class="soft">Testing {testing}. A small model can take some minutes.</p>}
          {result?.model.test && <TrialResult trial={result.model.test} />}
          {result && <p>{result.saved_in ? `${result.model.name} is now the default.` : "Nothing was saved."}</p>}
        </div>
        <Problem error={error} />
      </div>
    </Card>
  );
}

export const TrialResult = ({ trial: { works, detail, notices, seats } }: { trial: Trial }) => (
  <div class="stack">
    <div class="tags">
      <Badge word={works ? "worked" : "failed"} />
      <small>{[detail, ...notices].join(" ")}</small>
    </div>
    {seats &&
      (["clerk", "judge"] as const).map((seat) => (
        <div class="tags">
          <Badge word={`${seats[seat] ? "passed" : "failed"} as ${seat}`} tone={seats[seat] ? "good" : "warn"} />
          <small>In the test, {seats[`${seat}_detail`]}.</small>
        </div>
      ))}
  </div>
);
