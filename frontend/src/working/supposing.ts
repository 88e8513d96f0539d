// Calculations worked out again with the reader's own figures. Nothing is sent or stored.
import { useRun } from "../live";
import type { Calculation, Claim, Formulas, Input, Operation } from "../types";

/** What the reader typed for a figure, and the input in whose unit they typed it. */
export type Supposed = Record<number, { input: Input; typed: string }>;

type Formula = Operation | number | string;

/** The server reckons in decimals, where 0.1 + 0.2 is not over a limit of 0.3. */
const tidy = (value: number) => +value.toPrecision(14);

const OPERATORS: Record<string, (...operands: number[]) => number> = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Mult: (a, b) => a * b,
  Div: (a, b) => a / b,
  Mod: (a, b) => a % b,
  Pow: (a, b) => a ** b,
  USub: (a) => -a,
  UAdd: (a) => a,
  abs: Math.abs,
  max: Math.max,
  min: Math.min,
  sqrt: Math.sqrt,
  sum: (...operands) => operands.reduce((total, operand) => total + operand, 0),
  round: (a, places = 0) => (Math.sign(a) * Math.round(tidy(Math.abs(a) * 10 ** places))) / 10 ** places,
};

const COMPARISONS = {
  "<": (result: number, limit: number) => result < limit,
  "<=": (result: number, limit: number) => result <= limit,
  ">": (result: number, limit: number) => result > limit,
  ">=": (result: number, limit: number) => result >= limit,
};

function evaluate(formula: Formula, values: Map<string, number>): number {
  if (typeof formula === "number") return formula;
  if (typeof formula === "string") return values.get(formula) ?? NaN;
  return OPERATORS[formula.operator]!(...formula.operands.map((operand) => evaluate(operand, values)));
}

/** One figure may have another sign or scale in each calculation, so it moves in proportion. */
function supposedValue(given: Input, supposed?: Supposed[number]) {
  if (!supposed?.typed) return given.value;
  return supposed.input.value ? tidy((given.value / supposed.input.value) * +supposed.typed) : +supposed.typed;
}

/** The calculation with the supposed figures, or undefined if it has none of them. */
function rework(stored: Calculation, formulas: Formulas, supposed: Supposed): Calculation | undefined {
  const inputs = stored.inputs.map((given) => ({
    ...given,
    value: supposedValue(given, supposed[formulas.figures[given.name]!]),
    break_even: null,
  }));
  if (inputs.every(({ value }, n) => value === stored.inputs[n]!.value)) return undefined;
  const values = new Map(inputs.map(({ name, value }) => [name, value]));
  const steps = stored.steps.map((step, n) => {
    values.set(step.name, evaluate(formulas.steps[n]!, values));
    return { ...step, value: values.get(step.name)! };
  });
  const result = tidy(evaluate(formulas.result, values));
  const { requirement } = stored;
  const met =
    requirement && Number.isFinite(result) ? COMPARISONS[requirement.comparison](result, requirement.limit) : null;
  return { ...stored, inputs, steps, result, met };
}

export type Reworked = { claim: Claim; was: Calculation; now: Calculation; hasTurned: boolean };

/** Every standing calculation that has a supposed figure. */
export function useReworked(): Reworked[] {
  const { result, formulas, supposed } = useRun<{ claims: Claim[] }>();
  if (!Object.keys(supposed).length) return [];
  return result.claims.flatMap((claim) => {
    const [was, own] = [claim.calculation, formulas[claim.id]];
    const now = was && own && rework(was, own, supposed);
    return now ? { claim, was, now, hasTurned: now.met !== null && now.met !== was.met } : [];
  });
}

/** Name the sums over a file in which the reader has changed a figure. A page has no rows, so it cannot redo them. */
export function useUnmovedSums() {
  const { result, formulas, supposed } = useRun<{ claims: Claim[] }>();
  if (!Object.keys(supposed).length) return [];
  const inputs = result.claims.flatMap(({ id, calculation, evidence }) =>
    (formulas[id] ? calculation!.inputs : []).map((input) => ({
      input,
      files: evidence.filter((quoted) => input.cites.includes(quoted.id)).map(({ source }) => source),
      isChanged: supposedValue(input, supposed[formulas[id]!.figures[input.name]!]) !== input.value,
    })),
  );
  const changedFiles = inputs.flatMap(({ input, files, isChanged }) => (isChanged && !input.query ? files : []));
  const sums = inputs.filter(({ input, isChanged }) => input.query && input.take !== "count" && !isChanged);
  const stale = sums.filter(({ files }) => files.some((file) => changedFiles.includes(file)));
  return [...new Set(stale.map(({ input }) => input.label || input.name))];
}
