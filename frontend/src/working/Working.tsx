// A figure that code worked out, and how.
import { useRun } from "../live";
import { usePlace } from "../source/SourceLink";
import type { Calculation, Claim, Evidence, Input } from "../types";
import { capital } from "../words";
import { useReworked } from "./supposing";
import { limitOf, withUnit } from "./units";

const NAME = /(?<![\w.])[\p{L}_][\p{L}\d_]*/gu;

type Props = { calculation: Calculation; evidence: Evidence[]; claim?: Claim; open?: boolean };

/** If it is `open` from the start, as in a dialog, and its `claim` stands, the reader can change its inputs. */
export function Working({ calculation: stored, evidence, claim, open }: Props) {
  const { formulas, showClaims } = useRun();
  const reworked = useReworked().find((item) => item.claim.id === claim?.id);
  const figures = claim && formulas[claim.id]?.figures;
  const shown = (open && reworked?.now) || stored;
  const { label, expression, inputs, steps, result, unit, requirement, met } = shown;
  const labels = new Map([...inputs, ...steps].map(({ name, label }) => [name, label || name.replaceAll("_", " ")]));
  const written = (formula: string) =>
    formula
      .replaceAll("**", "^")
      .replace(/ ?\* ?/g, " × ")
      .replaceAll(" - ", " − ")
      .replace(NAME, (name) => labels.get(name) ?? name);
  return (
    <details class="working-out" open={open}>
      <summary>
        {label || "Result"}: <b>{withUnit(result, unit)}</b> {shown !== stored && "with your figures"}
      </summary>
      <ul>
        {inputs.map((input, n) => (
          <li>
            <div>
              {capital(input.label || input.name)}
              <Origin input={stored.inputs[n]!} evidence={evidence.filter(({ id }) => input.cites.includes(id))} />
              {input.break_even !== null && (
                <small>The limit is reached at {withUnit(input.break_even, input.unit)}.</small>
              )}
            </div>
            {open && figures ? (
              <Trial stored={stored.inputs[n]!} value={input.value} figure={figures[input.name]!} />
            ) : (
              <b>{withUnit(input.value, input.unit)}</b>
            )}
            {input.query && <small class="rows-used">{input.query.working}</small>}
          </li>
        ))}
      </ul>
      {steps.map((step) => (
        <p>
          {capital(step.label || step.name)} = {written(step.expression)} = <b>{withUnit(step.value, step.unit)}</b>
        </p>
      ))}
      {!labels.has(expression) && (
        <p>
          {written(expression)} = <b>{withUnit(result, unit)}</b>
        </p>
      )}
      {requirement && met !== null && (
        <p>
          That {met ? "meets" : "misses"} the requirement of {limitOf(shown)} by{" "}
          {withUnit(Math.abs(result - requirement.limit), unit === "%" ? "percentage points" : unit)}.
        </p>
      )}
      {figures && !open && (
        <button type="button" class="link" onClick={() => showClaims(label || "The working", "", [claim])}>
          Try other figures
        </button>
      )}
    </details>
  );
}

function Trial({ stored, value, figure }: { stored: Input; value: number; figure: number }) {
  const { supposed, suppose } = useRun();
  const own = supposed[figure];
  const type = (field: HTMLInputElement) => {
    suppose({ ...supposed, [figure]: { input: stored, typed: field.value } });
    setTimeout(() => field.scrollIntoView({ block: "nearest" })); // The consequences may have appeared on top of it.
  };
  return (
    <span class="trial">
      <input
        type="number"
        step="any"
        aria-label={capital(stored.label || stored.name)}
        placeholder={`${stored.value}`}
        value={own?.input.value === stored.value ? own.typed : value}
        onInput={(event) => type(event.currentTarget)}
      />
      <small>
        {value === stored.value ? withUnit(value, stored.unit) : `was ${withUnit(stored.value, stored.unit)}`}
      </small>
    </span>
  );
}

function Origin({ input, evidence }: { input: Input; evidence: Evidence[] }) {
  const [{ showPassage }, place] = [useRun(), usePlace()];
  if (!evidence.length) return <small>{input.origin}</small>;
  return (
    <button type="button" class="link" onClick={() => showPassage(evidence, undefined, input)}>
      {input.origin || place(evidence[0]!)}
    </button>
  );
}
