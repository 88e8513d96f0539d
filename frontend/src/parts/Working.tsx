// A figure that code worked out, and how.
import { useRun } from "../live";
import type { Calculation, Evidence } from "../types";
import { capital, figure } from "../words";
import { Rows } from "./basics";
import { usePlace } from "./SourceLink";

const LIMITS = { "<": "under", "<=": "at most", ">": "over", ">=": "at least" };

const written = (expression: string) =>
  expression
    .replaceAll("**", "^")
    .replace(/ ?\* ?/g, " × ")
    .replaceAll(" - ", " − ")
    .replaceAll("_", " ");

export function Working(props: { calculation: Calculation; evidence: Evidence[]; open?: boolean }) {
  const { label, expression, inputs, result, requirement, met } = props.calculation;
  const turns = inputs.some((each) => each.break_even !== null);
  return (
    <details class="working-out" open={props.open}>
      <summary>
        {label || "Result"}: <b>{figure(result)}</b>
      </summary>
      <p>
        {written(expression)} = {figure(result)}
      </p>
      {requirement && (
        <p>
          That {met ? "meets" : "misses"} the requirement of {LIMITS[requirement.comparison]}{" "}
          {figure(requirement.limit)} by {figure(Math.abs(result - requirement.limit))}.
        </p>
      )}
      <Rows columns={["Input", "Value", "From", ...(turns ? ["Limit reached at"] : [])]}>
        {inputs.map(({ name, value, origin, cites, break_even }) => [
          capital(name),
          figure(value),
          <Origin words={origin} evidence={props.evidence.filter((each) => cites.includes(each.id))} />,
          ...(turns ? [break_even === null ? "never" : figure(break_even)] : []),
        ])}
      </Rows>
    </details>
  );
}

function Origin({ words, evidence }: { words: string; evidence: Evidence[] }) {
  const [{ showPassage }, place] = [useRun(), usePlace()];
  if (!evidence.length) return <>{words}</>;
  return (
    <button type="button" class="link" onClick={() => showPassage(evidence)}>
      {words || place(evidence[0]!)}
    </button>
  );
}
