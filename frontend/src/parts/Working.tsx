// A figure that code worked out, and how.
import { useRun } from "../live";
import type { Calculation, Evidence } from "../types";
import { capital, figure } from "../words";
import { usePlace } from "./SourceLink";

const LIMITS = { "<": "under", "<=": "at most", ">": "over", ">=": "at least" };

const SIGN = /^\S{0,2}[$€£¥₹]/;

// As in "$568 million" or "12%".
function withUnit(value: number, unit: string) {
  const [sign = ""] = SIGN.exec(unit) ?? [];
  const rest = unit.slice(sign.length).trim();
  return `${value < 0 ? "−" : ""}${sign}${figure(Math.abs(value))}${rest === "%" ? "" : " "}${rest}`.trim();
}

const written = (expression: string) =>
  expression
    .replaceAll("**", "^")
    .replace(/ ?\* ?/g, " × ")
    .replaceAll(" - ", " − ")
    .replaceAll("_", " ");

export function Working(props: { calculation: Calculation; evidence: Evidence[]; open?: boolean }) {
  const { label, expression, inputs, steps, result, unit, requirement, met } = props.calculation;
  return (
    <details class="working-out" open={props.open}>
      <summary>
        {label || "Result"}: <b>{withUnit(result, unit)}</b>
      </summary>
      {steps.map((step) => (
        <p>
          {capital(step.label || step.name)} = {written(step.expression)} = {withUnit(step.value, step.unit)}
        </p>
      ))}
      <p>
        {written(expression)} = {withUnit(result, unit)}
      </p>
      <ul>
        {inputs.map(({ name, label, value, unit, origin, cites, query, break_even }) => (
          <li>
            {capital(label || name)}: <b>{withUnit(value, unit)}</b>
            {break_even !== null && <span class="soft"> (the limit is reached at {withUnit(break_even, unit)})</span>}
            <Origin words={origin} evidence={props.evidence.filter((each) => cites.includes(each.id))} />
            {query && <small>{query.working}</small>}
          </li>
        ))}
      </ul>
      {requirement && (
        <p>
          That {met ? "meets" : "misses"} the requirement of {LIMITS[requirement.comparison]}{" "}
          {withUnit(requirement.limit, unit)} by {withUnit(Math.abs(result - requirement.limit), unit)}.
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
