import { useRun } from "../live";
import { stands } from "../parts/ClaimCard";
import type { Calculation, Claim } from "../types";
import { scaleIn } from "../working/units";

const FIGURE = /(\p{Sc}?\d+(?:,\d{3})*(?:\.\d+)?(?:%| (?:thousand|million|billion|trillion)\b|(?:k|m|bn)\b)?)/u;
const LEAST = 100; // A smaller bare number could be a day or a count that only happens to equal a result.

/** Whether a figure in prose is a calculation's result or one of its steps, perhaps rounded. */
function gives({ result, unit, steps }: Calculation, written: string) {
  const digits = written.replace(/[^\d.]/g, "");
  if (/^\d+$/.test(written) && +digits < LEAST) return false;
  const places = digits.split(".")[1]?.length ?? 0;
  // A figure as rough as "£1.5 million" is as likely to be the limit, so it has to be exact.
  const isPrecise = places > 1 || digits.replace(".", "").length > 2;
  const tolerance = isPrecise ? 0.5 / 10 ** places : 0.005;
  return [{ value: result, unit }, ...steps].some(
    ({ value, unit }) => Math.abs((Math.abs(value) * scaleIn(unit)) / scaleIn(written) - +digits) <= tolerance,
  );
}

/** Prose in which a figure that code worked out opens its working. Those of the `cited` claims are preferred. */
export function Figured({ text, cited = [] }: { text: string; cited?: string[] }) {
  const { result, showClaims } = useRun<{ claims: Claim[] }>();
  const workings = (written: string) => {
    const all = result.claims.filter(
      (claim) => stands(claim) && claim.calculation && gives(claim.calculation, written),
    );
    const own = all.filter((claim) => cited.includes(claim.id));
    return own.length ? own : all;
  };
  return (
    <>
      {text.split(FIGURE).map((part, n) => {
        const claims = n % 2 ? workings(part) : [];
        return claims.length ? (
          <button class="figure" onClick={() => showClaims(`How ${part} was worked out`, "", claims)}>
            {part}
          </button>
        ) : (
          part
        );
      })}
    </>
  );
}
