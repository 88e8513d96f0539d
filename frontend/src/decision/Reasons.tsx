// Why the judge ruled so, and what it lacked.
import { useRun } from "../live";
import { Card } from "../parts/basics";
import { stands } from "../parts/ClaimCard";
import type { DecideResult, Reason } from "../types";
import { counted } from "../words";
import { Points, Shares } from "./Answer";
import { Figured } from "./Figured";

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
  const { options, reasons, missing, would_reverse, assessments } = useRun<DecideResult>().result;
  if (!options.length || !(reasons.length || missing.length)) return null;
  return (
    <Card title="Why">
      {reasons.length > 0 && (
        <ol>
          {reasons.map((reason) => (
            <One reason={reason} />
          ))}
        </ol>
      )}
      <Points title="What is not known" texts={missing} />
      <Points title="What would change it" texts={would_reverse ? [would_reverse] : []} />
      {assessments.length > 0 && <Shares />}
    </Card>
  );
}

function One({ reason }: { reason: Reason }) {
  const { showClaims } = useRun();
  const { claims, caveat } = useFooting(reason.claims);
  return (
    <li>
      <Figured text={reason.text} cited={reason.claims} /> {caveat && <small class="clerk">({caveat})</small>}
      {claims.length > 0 && (
        <button class="footnote" onClick={() => showClaims("What this rests on", reason.text, claims)}>
          {counted(claims.length, "claim")}
        </button>
      )}
    </li>
  );
}
