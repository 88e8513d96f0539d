// The formats, by what a person gets from each.
import { useSetup } from "../forms/casting";
import type { Controlled } from "../forms/fields";
import { capital } from "../words";

export const KINDS: Record<string, { title: string; about: string }> = {
  decide: { title: "Make a decision", about: "Each option is argued, and a judge rules." },
  research: { title: "Research it", about: "What the sources support, dispute and leave open." },
  panel: { title: "Ask a panel", about: "A few experts' separate views, drawn together." },
  plan: { title: "Plan the work", about: "A reviewed plan, carried out with your approval." },
  solo: { title: "Get a quick view", about: "One model weighs it alone. It costs least." },
  check: { title: "Check claims or a draft", about: "Whether the documents bear each statement out." },
};

/** A format from another package goes by its own words. A match has a page of its own. */
export function Kinds({ value, set }: Controlled<string>) {
  const offered = useSetup().formats.filter(({ name }) => name !== "match");
  return (
    <fieldset>
      <legend>What should be done?</legend>
      <div class="formats">
        {offered.map(({ name, about }) => (
          <label>
            <input type="radio" name="format" value={name} checked={name === value} onChange={() => set(name)} />
            <b>{KINDS[name]?.title ?? capital(name)}</b>
            <small>{KINDS[name]?.about ?? about}</small>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
