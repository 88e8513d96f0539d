import { useState } from "preact/hooks";
import { get, send } from "../api";
import { KeyFields } from "../forms/keys";
import { useAction, useLoad, useTitle } from "../hooks";
import { Card, Problem, Rows, Waiting } from "../parts/basics";
import type { ModelList, ModelStatus, Trial } from "../types";
import { DefaultModel, TrialResult } from "./DefaultModel";

export function Models() {
  const { value, error, reload } = useLoad(() => get<ModelList>("api/models"), []);
  useTitle("Models");
  if (!value) return <Waiting error={error} />;
  return (
    <>
      <h1>Models</h1>
      <p class="soft">
        This server offers these models. Trying one makes a small call, which is paid for like any other.
      </p>
      <Card>
        <Rows
          columns={["Model", "Context, in tokens", "Price of a million tokens", "The server's key", "Does it answer?"]}
        >
          {value.models.map((model) => [
            model.name,
            `${model.context_window.toLocaleString("en")}${model.context_assumed ? ", assumed" : ""}`,
            priceOf(model),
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

function priceOf({ input_price, output_price }: ModelStatus) {
  if (input_price === null) return "unpriced";
  return input_price || output_price ? `$${input_price} in, $${output_price} out` : "free";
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
