// A figure that code worked out, and how.
import { useRun } from "../live";
import type { Calculation, Evidence } from "../types";
import { capital, figure } from "../words";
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
  return (
    <details class="working-out" open={props.open}>
      <summary>
        {label || "Result"}: <b>{figure(result)}</b>
      </summary>
      <p>
        {written(expression)} = {figure(result)}
      </p>
      <ul>
        {inputs.map(({ name, value, origin, cites, break_even }) => (
          <li>
            {capital(name)}: <b>{figure(value)}</b>
            {break_even !== null && <span class="soft"> (the limit is reached at {figure(break_even)})</span>}
            <Origin words={origin} evidence={props.evidence.filter((each) => cites.includes(each.id))} />
          </li>
        ))}
      </ul>
      {requirement && (
        <p>
          That {met ? "meets" : "misses"} the requirement of {LIMITS[requirement.comparison]}{" "}
          {figure(requirement.limit)} by {figure(Math.abs(result - requirement.limit))}.
        </p>
      )}
    </details>
  );
}

function Origin({ words, evidence }: { words: string; evidence: Evidence[] }) {
  const [{ showPassage }, place] = [useRun(), usePlace()];
  if (!evidence.length) return <small>{words}</small>;
  return (
    <button type="button" class="link" onClick={() => showPassage(evidence)}>
      {words || place(evidence[0]!)}
    </button>
  );
}
