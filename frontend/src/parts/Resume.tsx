// The form that carries on a stopped run, with what it has spent and what it needs.
import { useState } from "preact/hooks";
import { goToRun } from "../address";
import { post, send } from "../api";
import { castOf, RoleChoices, useSetup } from "../forms/casting";
import { FormDialog, NumberField, numberIn } from "../forms/fields";
import { KeyFields } from "../forms/keys";
import { useLoad } from "../hooks";
import { useRun } from "../live";
import type { Estimate } from "../types";
import { cost, costRange, counted, money } from "../words";

export function Resume() {
  const { result, remedy, restart } = useRun();
  const { max_budget } = useSetup();
  const [caps, setCaps] = useState<Record<string, string>>({});
  const [roles, setRoles] = useState<Record<string, string>>({});
  const recast = castOf(Object.keys(result.cast), roles);
  const field = (name: string) => ({
    value: caps[name] ?? "",
    set: (typed: string) => setCaps({ ...caps, [name]: typed }),
  });
  const resume = async () => {
    const numbers = Object.fromEntries(Object.entries(caps).map(([name, typed]) => [name, numberIn(typed)]));
    const run = await send(`runs/${result.id}/resume`, { ...numbers, roles: recast, fork: remedy === "fork" });
    if (run.id === result.id) restart();
    else goToRun(run);
  };
  return (
    <FormDialog label="Resume" submit={resume}>
      <p>{result.stop_reason}</p>
      <Needs />
      <p class="soft">No finished call is repeated. Whatever you leave empty stays as it was.</p>
      <div class="fields">
        <NumberField label="Budget in USD" hint={`At most $${max_budget}.`} step="any" {...field("budget")} />
        <NumberField label="Most calls" {...field("max_calls")} />
        {result.format === "plan" && <NumberField label="Most tool calls" {...field("max_steps")} />}
      </div>
      <KeyFields models={Object.values({ ...result.cast, ...recast })} optional />
      <details>
        <summary>Choose another model for a role</summary>
        <RoleChoices
          roles={Object.keys(result.cast)}
          blank={(role) => `Still ${result.cast[role]}`}
          value={roles}
          set={setRoles}
        />
      </details>
    </FormDialog>
  );
}

const upToACent = (usd: number) => `$${(Math.ceil(usd * 100) / 100).toFixed(2)}`;

function Needs() {
  const { result, budget, needed_budget } = useRun();
  const { value: whole } = useLoad(() => post<Estimate>(`runs/${result.id}/estimate`, null), [result.id]);
  const { priced_cost_usd, possible_cost_usd, calls } = result.usage;
  // Each call reserves the most that it can cost, so the last one needs that much room too.
  const reserve = needed_budget && needed_budget - priced_cost_usd - possible_cost_usd;
  return (
    <div class="estimate">
      <p>
        The budget is {money(budget)}. Cost so far: {cost(result.usage)}, for {counted(calls, "call")}.
      </p>
      {whole && (
        <p>
          From start to finish, such a run takes about {counted(whole.usage.calls, "call")}
          {whole.high_usd > 0 && `, and costs ${costRange(whole)}`}.
        </p>
      )}
      {needed_budget && (
        <p>
          <strong>It needs a budget of {upToACent(needed_budget)} to go on.</strong>{" "}
          {whole && `To finish, allow about ${upToACent(Math.max(needed_budget, whole.high_usd + reserve!))}.`}
        </p>
      )}
    </div>
  );
}
