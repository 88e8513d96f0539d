import type { Controlled } from "../parts/forms";
import { capital } from "../words";

export const STANCES = ["for", "undecided", "against"] as const;

/** A ballot paper. `none` names the choice of not voting, if there is one. */
export const Stances = ({ legend, none, value, set }: Controlled<string> & { legend: string; none?: string }) => (
  <fieldset class="ticks stances">
    <legend>{legend}</legend>
    {[...STANCES, ...(none ? [""] : [])].map((stance) => (
      <label class={stance}>
        <input type="radio" name="stance" required checked={stance === value} onChange={() => set(stance)} />
        {capital(stance) || none}
      </label>
    ))}
  </fieldset>
);
