// How a run was made: its models, cost and id, the notes about them, and every call.
import { isSite, send } from "../api";
import { useRun } from "../live";
import { ActionButton, Card } from "../parts/basics";
import { Calls } from "../parts/Calls";
import { cost, counted, roleName } from "../words";
import { hasCase } from "./useCase";

export function Details() {
  const { result, routine_notes } = useRun();
  const { valid, retried, failed } = result.health;
  const rolesOf = (model: string) => Object.keys(result.cast).filter((role) => result.cast[role] === model);
  const models = [...new Set(Object.values(result.cast))];
  const facts = {
    Cost: cost(result.usage),
    Calls: `${counted(valid, "valid call")}, ${retried} retried, ${failed} failed`,
    Models: models.map((model) => `${model}: ${rolesOf(model).map(roleName).join(", ")}`).join("\n"),
    Notes: routine_notes.join("\n"),
    Run: result.id,
    Case: hasCase(result) && result.case,
  };
  const canDelete = !isSite && hasCase(result) && result.status !== "running" && !result.study;
  return (
    <>
      <Card title="How this was made" aside={canDelete && <Deleting />}>
        <dl class="facts">
          {Object.entries(facts).map(
            ([name, value]) =>
              value && (
                <>
                  <dt>{name}</dt>
                  <dd class="prose">{value}</dd>
                </>
              ),
          )}
        </dl>
      </Card>
      <Calls />
    </>
  );
}

function Deleting() {
  const { result, case: within } = useRun();
  const count = within?.runs ?? 1;
  const remove = async (id: string, question: string) => {
    if (!confirm(`${question}\n\n${result.question}`)) return;
    await send(`runs/${id}`, {}, "DELETE");
    location.hash = "#/cases";
  };
  const aboutCase = `Delete this case for good, with its ${counted(count, "run")}?`;
  return (
    <div class="actions">
      {count > 1 && (
        <ActionButton action={() => remove(result.id, "Delete this run for good?")}>Delete this run</ActionButton>
      )}
      <ActionButton action={() => remove(result.case, aboutCase)}>Delete the case</ActionButton>
    </div>
  );
}
