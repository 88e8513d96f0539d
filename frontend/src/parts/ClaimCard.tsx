import { Objection } from "../decision/Reopen";
import { useRun } from "../live";
import { useIsStruck, usePlace } from "../source/SourceLink";
import type { Claim, Evidence } from "../types";
import { Working } from "../working/Working";
import { Badge, type Parent } from "./basics";

/** A claim opens its passages, and its figure its working. With `worked`, that is open from the start. */
export function ClaimCard({ claim, worked, children }: Parent<{ claim: Claim; worked?: boolean }>) {
  const run = useRun<{ claims?: Claim[] }>();
  const [place, isStruck] = [usePlace(), useIsStruck()];
  const latest = Array.isArray(run.result.claims) ? run.result.claims.find(({ id }) => id === claim.id) : undefined;
  const struck =
    claim.struck || latest?.struck || isStruck(claim.id) || claim.evidence.some(({ source }) => isStruck(source));
  // A turn holds the claim as it was made. The result says what has become of those words.
  const marked = [latest, latest?.original].find((other) => other?.text === claim.text);
  const isStale = struck || claim.stale || marked?.stale;
  const caveat = isStale ? "" : claim.caveat || marked?.caveat;
  const fallen = marked?.stale ? marked : claim;
  const note = failed(fallen) ? fallen.note : caveat;
  const isObjection = claim.author === "person";
  let status: string = claim.status;
  if (isStale) status = struck ? "struck" : "stale";
  else if (caveat) status = "withdrawn figure";
  const relation = claim.attacks ? `attacks ${claim.attacks}` : claim.defends && `defends ${claim.defends}`;
  return (
    <div class={`claim ${isObjection ? "" : (claim.side ?? "")} ${isStale || !stands(claim) ? "fallen" : ""}`}>
      <div class="tags">
        <b>{claim.id}</b>
        {[status, claim.revision, isObjection && "your objection"].map((word) => word && <Badge word={word} />)}
        {relation && <small>{relation}</small>}
        {latest && stands(latest) && !isStale && !isObjection && <Objection claim={latest} />}
      </div>
      {claim.evidence.length ? (
        <button type="button" class="point" onClick={() => run.showPassage(claim.evidence, claim)}>
          {claim.text}
          <small>{places(claim.evidence, place).join("; ")}</small>
        </button>
      ) : (
        <p class="point">{claim.text}</p>
      )}
      {claim.reasoning && <p class="soft">{claim.reasoning}</p>}
      {claim.calculation && (
        <Working
          calculation={claim.calculation}
          evidence={claim.evidence}
          claim={latest?.text === claim.text ? latest : undefined}
          open={worked}
        />
      )}
      {note && <p class="clerk">Clerk: {note}</p>}
      {children}
    </div>
  );
}

/** The first place in each source. */
function places(evidence: Evidence[], place: (quoted: Evidence) => string) {
  return [...new Set(evidence.map((quoted) => quoted.source))].map((source) => {
    const [first, ...more] = new Set(evidence.filter((quoted) => quoted.source === source).map(place));
    return more.length ? `${first}, and ${more.length} more` : first;
  });
}

const failed = ({ status }: Claim) => status === "contradicted" || status === "unsupported";
export const stands = (claim: Claim) => !failed(claim) && !claim.struck && claim.revision !== "withdrawn";
