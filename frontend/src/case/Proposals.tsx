// The question whether one document replaces another. Both stand until it is answered.
import { goToRun } from "../address";
import { isSite, send } from "../api";
import { canReopen } from "../decision/Reopen";
import { useAction } from "../hooks";
import { useRun } from "../live";
import { Problem } from "../parts/basics";
import type { Replacement } from "../types";
import { pathOf } from "../words";

/** Each button's label, and its answer as the API takes it. */
export const answersTo = (proposal: Replacement) => ({
  "Replace it": `${proposal.new}=${proposal.old}`,
  "Keep both": `none=${proposal.old}`,
});

type Props = { proposal: Replacement; chosen?: string[]; choose: (answer: string) => void };

export function Proposal({ proposal, chosen, choose }: Props) {
  const { sources } = useRun().result;
  return (
    <fieldset class="stack proposal">
      <legend>
        Does {pathOf(sources, proposal.new)} replace {pathOf(sources, proposal.old)}?
      </legend>
      <small>{proposal.evidence ? <q>{proposal.evidence.quote}</q> : "They share a name."}</small>
      <div class="actions">
        {Object.entries(answersTo(proposal)).map(([label, answer]) => (
          <button type="button" aria-pressed={chosen?.includes(answer)} onClick={() => choose(answer)}>
            {label}
          </button>
        ))}
      </div>
    </fieldset>
  );
}

/** An answer reopens a decision. For any other run it leads to the form that goes on from the case. */
export function Proposals() {
  const { result } = useRun();
  const { act, error } = useAction();
  if (isSite || result.status !== "complete" || !result.sources.proposed.length) return null;
  const choose = (answer: string) => {
    if (canReopen(result)) act(() => send(`runs/${result.id}/reopen`, { replaces: [answer] }).then(goToRun));
    else location.hash = `#/start/${result.case}/${result.format}?${new URLSearchParams({ replaces: answer })}`;
  };
  return (
    <div class="stopped stack">
      {result.sources.proposed.map((proposal) => (
        <Proposal proposal={proposal} choose={choose} />
      ))}
      <small>Both stand until you answer.{canReopen(result) && " A replacement reopens the decision."}</small>
      <Problem error={error} />
    </div>
  );
}
