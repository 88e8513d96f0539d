// The pause before the debate: the options and criteria for correction, and what the debate will cost.
import { useState } from "preact/hooks";
import { post, send } from "../api";
import { answersTo, Proposal } from "../case/Proposals";
import { useSetup } from "../forms/casting";
import { ListField, NumberField, numberIn, withoutReload } from "../forms/fields";
import { Forecast } from "../forms/Launch";
import { useSavedForm } from "../forms/saved";
import { TYPING_PAUSE, useAction, useLoad } from "../hooks";
import { useRun } from "../live";
import { Card, Problem } from "../parts/basics";
import { Caveats } from "../parts/Caveats";
import type { DecideResult, Estimate } from "../types";
import { cost } from "../words";

const [MOST_OPTIONS, MOST_CRITERIA] = [6, 20];

export function Framing() {
  const { result, budget, restart } = useRun<DecideResult>();
  const texts = (kind: string) =>
    result.criteria.flatMap((criterion) => (criterion.kind === kind ? criterion.text : []));
  const framed = {
    options: result.options.map(({ text }) => text),
    require: texts("requirement"),
    goals: texts("goal"),
  };
  const blank = { ...framed, replaces: [] as string[] };
  const form = useSavedForm(`framing/${result.id}`, blank);
  const answer = form?.value ?? blank;
  const [raised, setRaised] = useState("");
  const { act, busy, error } = useAction();
  const estimated = () => post<Estimate>(`runs/${result.id}/estimate`, answer);
  const estimate = useLoad(estimated, [JSON.stringify(answer)], { delay: TYPING_PAUSE });
  const { max_budget } = useSetup();
  if (!form) return null;

  const begin = async () => {
    await estimated(); // It refuses a framing that cannot be debated, while that can still be corrected here.
    await send(`runs/${result.id}/resume`, { answer, budget: numberIn(raised) });
    form.discard();
    restart();
  };
  const list = (name: keyof typeof framed) => ({
    value: answer[name],
    set: (items: string[]) => form.set({ [name]: items }),
    most: name === "options" ? MOST_OPTIONS : MOST_CRITERIA,
  });
  return (
    <form class="start" onSubmit={withoutReload(() => act(begin))}>
      <Card title="Is this the choice that you face?">
        <p class="soft">Correct whatever is wrong or missing. The debate and the ruling follow these lists.</p>
        <ListField noun="option" hint="Each gets an advocate." {...list("options")} />
        {result.offered && !answer.options.includes(result.offered) && (
          <p>
            The sources also put forward: {result.offered}{" "}
            <button type="button" onClick={() => form.set({ options: [...answer.options, result.offered] })}>
              Add it as an option
            </button>
          </p>
        )}
        <ListField noun="requirement" hint="An option that fails one cannot win." {...list("require")} />
        <ListField
          noun="goal"
          hint="The options that are left are compared on these, weightiest first."
          {...list("goals")}
        />
        {result.sources.proposed.map((proposal) => {
          const others = answer.replaces.filter((said) => !Object.values(answersTo(proposal)).includes(said));
          const choose = (said: string) => form.set({ replaces: [...others, said] });
          return <Proposal proposal={proposal} chosen={answer.replaces} choose={choose} />;
        })}
      </Card>
      <Card>
        <Forecast
          estimate={estimate.value}
          obstacle={error ? undefined : estimate.error}
          budget={numberIn(raised) ?? budget}
          calls={Infinity}
        />
        <NumberField
          label="Budget in USD"
          hint={`Spent so far: ${cost(result.usage)}.`}
          {...{ max: max_budget, step: "any", placeholder: `${budget}`, value: raised, set: setRaised }}
        />
        <Problem error={error} />
        <button class="primary" aria-disabled={busy}>
          Begin the debate
        </button>
        <Caveats sources={{ ...result.sources, unseen: [] }} notices={result.notices} />
      </Card>
    </form>
  );
}
