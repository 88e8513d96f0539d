// The form that starts a run or a study: its own fields, and beside them the keys, the caps, the estimate and Start.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { post, randomName, send } from "../api";
import { TYPING_PAUSE, useAction, useLoad } from "../hooks";
import { Card, Problem } from "../parts/basics";
import { Caveats } from "../parts/Caveats";
import type { Document, Estimate, RunRef } from "../types";
import { cost, costRange, counted, fileName, money } from "../words";
import { isEmbedded, UNNAMED, useSetup } from "./casting";
import { NumberField, numberIn, withoutReload } from "./fields";
import { KeyFields } from "./keys";
import { ReadingProgress } from "./ReadingProgress";
import type { SavedForm } from "./saved";

/** The fields that every such form has. `request` names a Start that has had no reply yet. */
export const LAUNCH = { documents: [] as Document[], budget: "", max_calls: "", request: "" };

interface Props<T> {
  form: SavedForm<T>;
  /** Undefined until enough has been typed for an estimate. The caps and the documents are added to it. */
  body?: object;
  models: string[];
  /** The route of a study. Its cap on calls follows from its size. */
  study?: string;
  lead: ComponentChildren;
  side?: ComponentChildren;
  children: ComponentChildren;
  /** Starts it in another way than by sending the body as it is. */
  start?: (body: object, request: string) => Promise<RunRef>;
  /** The name of a file of questions. It has the answers, so it is never sent as a document. */
  answerFile?: string;
}

export function Launch<T extends typeof LAUNCH>(props: Props<T>) {
  const { form, body, models, study, lead, side, children, start, answerFile } = props;
  const setup = useSetup();
  const { documents: uploads, budget, max_calls } = form.value;
  const documents = uploads.filter(({ name }) => fileName(name) !== answerFile);
  const set = form.set as SavedForm<typeof LAUNCH>["set"];
  const [keyEdits, setKeyEdits] = useState(0);
  const { act, busy, error, clear } = useAction();
  const asked = {
    ...body,
    budget: numberIn(budget) ?? setup.budget,
    ...(!study && { max_calls: numberIn(max_calls) }),
  };
  const ready = !!body && !models.includes(UNNAMED);
  const inputs = [JSON.stringify(asked), ready, uploads, keyEdits];
  const path = study ? `${study}/estimate` : "estimate";
  const estimate = useLoad(
    async () => (ready ? post<Estimate>(path, { ...asked, documents }, "POST", randomName()) : undefined),
    inputs,
    { delay: TYPING_PAUSE },
  );
  useLayoutEffect(clear, inputs);
  const begin = async () => {
    if (!body) throw new Error("Fill in the form first.");
    const [all, request] = [{ ...asked, documents }, form.value.request || randomName()];
    set({ request });
    const run = await (start ? start(all, request) : send(study ?? "runs", all, "POST", request));
    set({ request: "" });
    form.follow(run);
  };
  return (
    <form class="start" onSubmit={withoutReload(() => act(begin))}>
      <div class="lead">{lead}</div>
      <Card>{children}</Card>
      <Card>
        {side}
        {!setup.models.length && <p class="soft">This server has no model of its own, so bring a key.</p>}
        <KeyFields models={models} changed={() => setKeyEdits(keyEdits + 1)} />
        <div class="pair">
          <NumberField
            label="Budget in USD"
            hint={`At most $${setup.max_budget}.`}
            {...{ max: setup.max_budget, step: "any", placeholder: `${setup.budget}` }}
            value={budget}
            set={(budget) => set({ budget })}
          />
          {!study && (
            <NumberField
              label="Most calls"
              {...{ max: setup.max_calls, placeholder: `${setup.calls}` }}
              value={max_calls}
              set={(max_calls) => set({ max_calls })}
            />
          )}
        </div>
        <Forecast
          estimate={estimate.value}
          obstacle={error ? undefined : estimate.error}
          budget={asked.budget}
          calls={study ? Infinity : (asked.max_calls ?? setup.calls)}
        />
        <ReadingProgress />
        <Problem error={error} />
        <button class="primary" aria-disabled={busy}>
          {busy ? "Getting ready…" : "Start"}
        </button>
        {busy && models.some(isEmbedded) && <small>The embedded models are downloaded on first use.</small>}
        {estimate.value && <Caveats {...estimate.value} />}
        <button type="button" class="quiet" onClick={form.discard}>
          Clear the form
        </button>
      </Card>
    </form>
  );
}

export function Forecast(props: { estimate?: Estimate; obstacle?: Error; budget: number; calls: number }) {
  const { estimate } = props;
  const usage = estimate?.usage;
  const exceeded = [
    usage && usage.priced_cost_usd + usage.possible_cost_usd > props.budget && `the budget of ${money(props.budget)}`,
    usage && usage.calls > props.calls && `the cap of ${counted(props.calls, "call")}`,
  ].filter(Boolean);
  return (
    <div class="estimate" aria-live="polite">
      <small>Estimated cost</small>
      {estimate && usage ? (
        <b>
          {estimate.high_usd ? costRange(estimate) : cost(usage)} · {counted(usage.calls, "call")}
        </b>
      ) : (
        <span class="soft">{props.obstacle?.message ?? "It appears as you type."}</span>
      )}
      {exceeded.length > 0 && (
        <p class="clerk">That is over {exceeded.join(" and ")}, so it will probably stop before the end.</p>
      )}
    </div>
  );
}
