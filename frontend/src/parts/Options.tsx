// A form for the options that a format declares.
import type { OptionOffer } from "../types";
import { capital } from "../words";
import { Field } from "./basics";

export type Chosen = Record<string, unknown>;

export function Options({
  offers,
  chosen,
  set,
}: {
  offers: OptionOffer[];
  chosen: Chosen;
  set: (chosen: Chosen) => void;
}) {
  return (
    <>
      {offers.map((offer) => (
        <Field key={offer.name} label={capital(offer.name)} hint={offer.description}>
          <Input offer={offer} set={(value) => set({ ...chosen, [offer.name]: value })} />
        </Field>
      ))}
    </>
  );
}

/** An empty field leaves the option at its default. */
function Input({ offer, set }: { offer: OptionOffer; set: (value: unknown) => void }) {
  const placeholder = `${offer.default ?? ""}`;
  switch (offer.kind) {
    case "switch":
      return (
        <input
          type="checkbox"
          defaultChecked={!!offer.default}
          onChange={(event) => set(event.currentTarget.checked)}
        />
      );
    case "choice":
      return (
        <select onChange={(event) => set(offer.choices[event.currentTarget.selectedIndex - 1])}>
          {[`Default: ${placeholder}`, ...offer.choices].map((each) => (
            <option>{capital(`${each}`)}</option>
          ))}
        </select>
      );
    case "lines":
      return (
        <textarea
          rows={2}
          placeholder="One on each line"
          onInput={(event) => set(event.currentTarget.value.split("\n").filter((line) => line.trim()))}
        />
      );
    case "text":
      return <input placeholder={placeholder} onInput={(event) => set(event.currentTarget.value || undefined)} />;
    default:
      return (
        <input
          type="number"
          step={offer.kind === "integer" ? 1 : "any"}
          placeholder={placeholder}
          onInput={({ currentTarget: { value } }) => set(value ? +value : undefined)}
        />
      );
  }
}
