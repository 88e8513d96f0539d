import { useRun } from "../live";
import { stands } from "../parts/ClaimCard";
import type { Claim } from "../types";

const NUMBER = /(\p{Sc}?\d+(?:,\d{3})*(?:\.\d+)?)/u;
const LEAST = 100; // A smaller number could be a day or a count that only happens to equal a result.

/** Prose in which a figure that code worked out opens its working. Those of the `cited` claims are preferred. */
export function Figured({ text, cited = [] }: { text: string; cited?: string[] }) {
  const { result, showClaims } = useRun<{ claims: Claim[] }>();
  const workings = (written: string) => {
    const value = +written.replace(/[^\d.]/g, "");
    const gives = ({ calculation }: Claim) => calculation && Math.abs(calculation.result - value) < 0.005;
    const all = value < LEAST ? [] : result.claims.filter(stands).filter(gives);
    const own = all.filter((claim) => cited.includes(claim.id));
    return own.length ? own : all;
  };
  return (
    <>
      {text.split(NUMBER).map((part, n) => {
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
