// Why the judge ruled so, and what it lacked.
import { useRun } from "../live";
import { Capped, Card } from "../parts/basics";
import { ClaimCard, stands } from "../parts/ClaimCard";
import type { DecideResult } from "../types";
import { counted } from "../words";
import { Points, Shares } from "./Answer";
import { Figured } from "./Figured";

const SHOWN = 3;

/** The claims with these ids, and a warning if they do not bear weight. */
export function useFooting(ids: string[]) {
  const all = useRun<DecideResult>().result.claims;
  const claims = ids.flatMap((id) => all.find((claim) => claim.id === id) ?? []);
  const sourced = all.some((claim) => claim.evidence.length);
  const checked = claims.some((claim) => stands(claim) && claim.status === "supported");
  if (claims.some((claim) => claim.struck)) return { claims, caveat: "rests on struck evidence" };
  if (claims.some((claim) => claim.stale)) return { claims, caveat: "rests on stale evidence" };
  if (claims.some((claim) => claim.caveat)) return { claims, caveat: "repeats a withdrawn figure" };
  return { claims, caveat: sourced && !checked ? "unchecked" : "" };
}

export function Reasons() {
  const { result, keyless } = useRun<DecideResult>();
  const { options, reasons, missing, would_reverse, assessments } = result;
  if (!options.length || !(reasons.length || missing.length)) return null;
  return (
    <Card title={keyless ? "The evidence, in the sources' own words" : "Why"}>
      {reasons.length > 0 && (
        <ol>
          {reasons.map((reason) => (
            <li>
              <Figured text={reason.text} cited={reason.claims} /> <Footing text={reason.text} ids={reason.claims} />
            </li>
          ))}
        </ol>
      )}
      <Points title="What is not known" texts={missing} />
      <Points title="What would change it" texts={would_reverse ? [would_reverse] : []} />
      {assessments.length > 0 && <Shares />}
    </Card>
  );
}

/** The button that opens the claims behind a sentence, after any warning about them. */
export function Footing({ text, ids }: { text: string; ids: string[] }) {
  const { showClaims } = useRun();
  const { claims, caveat } = useFooting(ids);
  return (
    <>
      {caveat && <small class="clerk"> ({caveat})</small>}
      {claims.length > 0 && (
        <button class="footnote" onClick={() => showClaims("What this rests on", text, claims)}>
          {counted(claims.length, "claim")}
        </button>
      )}
    </>
  );
}

/** All the evidence, for the reader to weigh where a judge chose no option, or no reasons are given. */
export function Sides() {
  const { result, keyless } = useRun<DecideResult>();
  const { options, reasons, claims, choice } = result;
  const standing = claims.filter((claim) => stands(claim) && !claim.stale);
  if (((choice || keyless) && reasons.length) || !standing.length) return null;
  const groups = options.flatMap(({ id, text }) => {
    const about = standing.filter((claim) => !claim.side && claim.option === id);
    const own = standing.filter((claim) => claim.side === id);
    return { id, text, claims: [...own, ...about] };
  });
  return (
    <Card title="The evidence on each side">
      <div class="sides">
        {groups.map(({ id, text, claims }) => (
          <article class={`turn ${id}`}>
            <h3>{text}</h3>
            <Capped items={claims} most={SHOWN}>
              {(claim) => (
                <ClaimCard claim={claim}>
                  {claim.author === "clerk" && !claim.side && <small>This counts against it.</small>}
                </ClaimCard>
              )}
            </Capped>
            {!claims.length && <p class="soft">Nothing was found for it.</p>}
          </article>
        ))}
      </div>
    </Card>
  );
}
