import { useRun } from "../live";
import { cost, money } from "../words";
import { Card } from "./basics";

/** How far a study has got, and what it has spent, until it is complete. */
export function StudyProgress({ done, noun }: { done: number; noun: string }) {
  const { result, planned, budget } = useRun();
  if (result.status === "complete") return null;
  return (
    <Card>
      <div class="row" role="status">
        <b class={result.status === "running" ? "working" : ""}>
          {done} of {planned} {noun}s{done > 0 && ". The figures below are those so far."}
        </b>
        <span>
          Cost: {cost(result.usage)}, of a budget of {money(budget)}
        </span>
      </div>
      <progress aria-label={`Finished ${noun}s`} value={done} max={planned} />
    </Card>
  );
}
