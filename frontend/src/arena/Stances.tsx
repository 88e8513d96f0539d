import type { Controlled } from "../forms/fields";
import type { Option } from "../types";
import { capital } from "../words";

export const STANCES = ["for", "undecided", "against"] as const;

/** What each side is called, where that is not For and Against. */
export type SideNames = Partial<Record<string, string>>;

export const namesOf = (options: Option[]): SideNames => Object.fromEntries(options.map(({ id, text }) => [id, text]));
export const stanceName = (stance: string, sides?: SideNames) => sides?.[stance] ?? capital(stance);

type Props = Controlled<string> & { legend: string; sides?: SideNames; none?: string };

/** A ballot paper. `none` names the choice of not voting, if there is one. */
export const Stances = ({ legend, sides, none, value, set }: Props) => (
  <fieldset class="ticks stances">
    <legend>{legend}</legend>
    {[...STANCES, ...(none ? [""] : [])].map((stance) => (
      <label class={stance}>
        <input type="radio" name="stance" required checked={stance === value} onChange={() => set(stance)} />
        {stanceName(stance, sides) || none}
      </label>
    ))}
  </fieldset>
);
