import { useState } from "preact/hooks";
import { goToRun } from "../address";
import { send } from "../api";
import { useRun } from "../live";
import { cost, counted, money } from "../words";
import { castOf, RoleChoices } from "./casting";
import { Asking, NumberField, numberIn } from "./forms";
import { KeyFields } from "./keys";

export function Resume() {
  const { result, remedy, restart, budget } = useRun();
  const [caps, setCaps] = useState<Record<string, string>>({});
  const [roles, setRoles] = useState<Record<string, string>>({});
  const recast = castOf(Object.keys(result.cast), roles);
  const labels = {
    budget: "Budget in USD",
    max_calls: "Most calls",
    ...(result.format === "plan" && { max_steps: "Most tool calls" }),
  };
  const resume = async () => {
    const numbers = Object.fromEntries(Object.entries(caps).map(([name, typed]) => [name, numberIn(typed)]));
    const run = await send(`runs/${result.id}/resume`, { ...numbers, roles: recast, fork: remedy === "fork" });
    run.id === result.id ? restart() : goToRun(run);
  };
  return (
    <Asking label="Resume" submit={resume}>
      <p>{result.stop_reason}</p>
      <p class="soft">No finished call is repeated. Whatever you leave empty stays as it was.</p>
      <p>
        Cost so far: {cost(result.usage)}. The budget is {money(budget)}, and{" "}
        {counted(result.usage.calls, "call was", "calls were")} made.
      </p>
      <div class="fields">
        {Object.entries(labels).map(([name, label]) => (
          <NumberField
            label={label}
            step={name === "budget" ? "any" : 1}
            value={caps[name] ?? ""}
            set={(typed) => setCaps({ ...caps, [name]: typed })}
          />
        ))}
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
    </Asking>
  );
}
