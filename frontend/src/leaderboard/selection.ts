// Which of a tournament's debates the reader is looking at: those behind the figure that they chose.
import { useChoices } from "../address";
import { useRun } from "../live";
import type { Debated, TournamentResult } from "../types";

const NONE = { model: "", judge: "", bias: "" };

const plays = (debate: Debated, model: string) => Object.values(debate.models).includes(model);
const jurors = (debate: Debated) =>
  debate.ballots.filter((ballot) => ballot.valid && ballot.stage === "final").map((ballot) => ballot.model);

export function useSelection() {
  const { result, biases } = useRun<TournamentResult>();
  const [{ model, judge, bias }, choose] = useChoices("model", "judge", "bias");
  const isSibling = (debate: Debated, juror: string) =>
    !plays(debate, juror) &&
    Object.values(debate.models).some((each) => result.vendors[each] === result.vendors[juror]);
  const fits = (debate: Debated) =>
    (!model || plays(debate, model)) &&
    (!judge || jurors(debate).includes(judge)) &&
    (bias !== "self_bias" || jurors(debate).some((juror) => plays(debate, juror))) &&
    (bias !== "provider_bias" || jurors(debate).some((juror) => isSibling(debate, juror)));
  const towards = biases.find((each) => each.name === bias)?.towards;
  return {
    model,
    title: towards ? `behind the bias towards ${towards}` : model && `of ${model}${judge && `, judged by ${judge}`}`,
    debates: result.debates.filter(fits),
    select(chosen: Partial<typeof NONE>) {
      choose({ ...NONE, ...chosen });
      document.getElementById("debates")?.focus();
    },
  };
}
