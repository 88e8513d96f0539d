// A form for the options that a format declares.
import type { OptionOffer, Setup } from "../types";
import { capital } from "../words";
import { useSetup } from "./casting";
import { type Controlled, Field, linesIn, NumberField, TextField } from "./fields";

/** What was typed in each field. An empty one leaves its option at the default. */
export type Typed = Record<string, string>;

const READERS: Record<OptionOffer["kind"], (typed: string, offer: OptionOffer) => unknown> = {
  integer: Number,
  number: Number,
  switch: (typed) => typed === "on",
  choice: (typed, offer) => offer.choices.find((choice) => `${choice}` === typed),
  text: String,
  lines: linesIn,
};

/** The rules of a match. Its jury, its sides and their answer have fields of their own. */
export const matchOffers = ({ formats }: Setup) =>
  formats
    .find(({ name }) => name === "match")!
    .options.filter(({ name }) => !["jurors", "options", "answer"].includes(name));

export const optionsIn = (offers: OptionOffer[], typed: Typed) =>
  Object.fromEntries(
    offers.flatMap((offer) =>
      typed[offer.name] ? [[offer.name, READERS[offer.kind](typed[offer.name]!, offer)]] : [],
    ),
  );

export const Options = ({ offers, value, set }: Controlled<Typed> & { offers: OptionOffer[] }) => (
  <div class="fields">
    {offers.map((offer) => (
      <Option
        key={offer.name}
        offer={offer}
        value={value[offer.name] ?? ""}
        set={(typed) => set({ ...value, [offer.name]: typed })}
      />
    ))}
  </div>
);

function Option({ offer, value, set }: Controlled<string> & { offer: OptionOffer }) {
  const about = { label: capital(offer.name), hint: offer.description };
  const placeholder = `${offer.default ?? ""}`;
  switch (offer.kind) {
    case "switch":
      return (
        <Field {...about}>
          <input
            type="checkbox"
            checked={value ? value === "on" : !!offer.default}
            onChange={(event) => set(event.currentTarget.checked ? "on" : "off")}
          />
        </Field>
      );
    case "choice":
      return (
        <Field {...about}>
          <select value={value} onChange={(event) => set(event.currentTarget.value)}>
            <option value="">Default: {placeholder.replaceAll("_", " ")}</option>
            {offer.choices.map((choice) => (
              <option value={`${choice}`}>{capital(`${choice}`)}</option>
            ))}
          </select>
        </Field>
      );
    case "lines":
      return <TextField {...{ ...about, value, set }} placeholder="One on each line" />;
    case "text":
      return <TextField {...{ ...about, value, set, placeholder }} rows={1} />;
    default:
      return (
        <NumberField
          {...{ ...about, value, set, placeholder }}
          min={offer.least ?? undefined}
          max={offer.most ?? undefined}
          step={offer.kind === "integer" ? 1 : "any"}
        />
      );
  }
}

export function WebChoice({ value, set }: Controlled<string>) {
  const { web } = useSetup();
  return (
    <Field label="Web search" hint={web ? undefined : "This server's operator has not set one up."}>
      <select disabled={!web} value={web ? value : ""} onChange={(event) => set(event.currentTarget.value)}>
        <option value="">Off</option>
        {web && <option value={web}>{capital(web)}</option>}
      </select>
    </Field>
  );
}
