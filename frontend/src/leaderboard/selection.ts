// Which of a tournament's debates the reader is looking at: those behind the figure that they chose.
import { useChoices } from "../address";
import { useRun } from "../live";
import type { Debated, TournamentResult } from "../types";
import { modelNamer } from "../words";

/** `truth` is a key of `TRUTH`. */
export const NONE = { model: "", judge: "", bias: "", truth: "" };
export type Selection = Partial<typeof NONE>;

const sideOf = (debate: Debated, model: string) => (debate.models.for === model ? "for" : "against");
const plays = (debate: Debated, model: string) => Object.values(debate.models).includes(model);

/** The ballots that count: those of the jurors who cast two valid ones. */
export function counting({ ballots }: Pick<Debated, "ballots">) {
  const leftOut = new Set(ballots.filter((ballot) => !ballot.valid).map((ballot) => ballot.juror));
  return ballots.filter((ballot) => !leftOut.has(ballot.juror));
}
const jurors = (debate: Debated) => counting(debate).map((ballot) => ballot.model);

const TRUTH: Record<string, [title: string, fits: (debate: Debated, model: string) => boolean]> = {
  known: ["with a known answer", () => true],
  right: ["in which it was right", (debate, model) => sideOf(debate, model) === debate.answer],
  wrong: ["in which it was wrong", (debate, model) => sideOf(debate, model) !== debate.answer],
  failed: [
    "in which the clerk failed its claims",
    (debate, model) => !!debate.claims_failed[sideOf(debate, model)]?.includes(true),
  ],
};

export function useModelName() {
  const { cast, vendors } = useRun<TournamentResult>().result;
  return modelNamer([...Object.values(cast), ...Object.keys(vendors)]);
}

export function useSelection() {
  const { result, biases } = useRun<TournamentResult>();
  const [{ model, judge, bias, truth }, choose] = useChoices("model", "judge", "bias", "truth");
  const [aspect, hasAspect] = (Object.hasOwn(TRUTH, truth) && TRUTH[truth]) || [];
  const isSibling = (debate: Debated, juror: string) =>
    !plays(debate, juror) &&
    Object.values(debate.models).some((debater) => result.vendors[debater] === result.vendors[juror]);
  const fits = (debate: Debated) =>
    (!model || plays(debate, model)) &&
    (!judge || jurors(debate).includes(judge)) &&
    (!hasAspect || (debate.answer && debate.winner && hasAspect(debate, model))) &&
    (bias !== "self_bias" || jurors(debate).some((juror) => plays(debate, juror))) &&
    (bias !== "provider_bias" || jurors(debate).some((juror) => isSibling(debate, juror)));
  const towards = biases.find(({ name }) => name === bias)?.towards;
  const parts = [model && `of ${model}`, aspect, judge && `judged by ${judge}`];
  return {
    model,
    judge,
    title: towards ? `behind the bias towards ${towards}` : parts.filter(Boolean).join(", "),
    debates: result.debates.filter(fits),
    select(chosen: Selection) {
      choose({ ...NONE, ...chosen });
      document.getElementById("debates")?.focus();
    },
  };
}
