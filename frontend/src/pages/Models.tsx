import { useState } from "preact/hooks";
import { get, send } from "../api";
import { useAction, useLoad, useTitle } from "../hooks";
import { Card, Problem, Rows, Waiting } from "../parts/basics";
import { DefaultModel, TrialResult } from "../parts/DefaultModel";
import { KeyFields } from "../parts/keys";
import type { ModelList, ModelStatus, Trial } from "../types";

export function Models() {
  const { value, error, reload } = useLoad(() => get<ModelList>("api/models"), []);
  useTitle("Models");
  if (!value) return <Waiting error={error} />;
  return (
    <>
      <h1>Models</h1>
      <p class="soft">
        Those that this server offers. Trying one makes a small call, which is paid for like any other.
      </p>
      <Card>
        <Rows
          columns={["Model", "Context, in tokens", "USD for a million in, out", "The server's key", "Does it answer?"]}
        >
          {value.models.map((model) => [
            model.name,
            `${model.context_window.toLocaleString("en")}${model.context_assumed ? ", assumed" : ""}`,
            model.input_price === null ? "unpriced" : `${model.input_price}, ${model.output_price}`,
            model.key,
            <Try key={model.name} model={model} />,
          ])}
        </Rows>
        <KeyFields models={value.models.filter((model) => model.key === "missing").map((model) => model.name)} />
      </Card>
      <DefaultModel saved={reload} />
    </>
  );
}

function Try({ model }: { model: ModelStatus }) {
  const [trial, setTrial] = useState<Trial | null>();
  const { act, busy, error } = useAction();
  const test = async () => setTrial((await send<ModelList>("models/test", { model: model.name })).models[0]?.test);
  return (
    <div class="tags" aria-live="polite">
      <button aria-disabled={busy} onClick={() => act(test)}>
        {busy ? "Trying…" : "Try it"}
      </button>
      {trial && <TrialResult trial={trial} />}
      <Problem error={error} />
    </div>
  );
}
