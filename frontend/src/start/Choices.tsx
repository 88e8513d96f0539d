// What a person may say of a choice before it is framed, and where they want to be asked.
import { type Controlled, TextField } from "../forms/fields";
import type { Typed } from "../forms/Options";
import type { OptionOffer } from "../types";

const LISTS: Record<string, [label: string, hint: string]> = {
  options: ["Options (optional)", "One on each line, two to six. A capable model can propose them."],
  require: ["Requirements (optional)", "One on each line. An option that fails one cannot win."],
};
const PAUSES: Record<string, string> = {
  confirm: "Show me the options, the criteria and the cost before the debate",
  join: "Pause after the openings, so that I can ask and object",
};

/** Whether an option has a field here, and so none among the folded ones. */
export const isChoice = ({ name }: OptionOffer) => name in LISTS || name in PAUSES;

/** What is still meant when the format changes. */
export const choicesIn = (typed: Typed) =>
  Object.fromEntries(Object.entries(typed).filter(([name]) => name in LISTS || name in PAUSES));

type Props = Controlled<Typed> & { offers: OptionOffer[] };

export const Lists = ({ offers, value, set }: Props) => (
  <div class="fields lists">
    {offers.map(
      ({ name }) =>
        LISTS[name] && (
          <TextField
            {...{ label: LISTS[name][0], hint: LISTS[name][1], rows: 3 }}
            value={value[name] ?? ""}
            set={(typed) => set({ ...value, [name]: typed })}
          />
        ),
    )}
  </div>
);

export const Pauses = ({ offers, value, set }: Props) => (
  <div class="ticks">
    {offers.map(
      ({ name, default: on }) =>
        PAUSES[name] && (
          <label>
            <input
              type="checkbox"
              checked={value[name] ? value[name] === "on" : !!on}
              onChange={(event) => set({ ...value, [name]: event.currentTarget.checked ? "on" : "off" })}
            />
            {PAUSES[name]}
          </label>
        ),
    )}
  </div>
);
