// Checked claims, or the audit of a draft.
import { useChoices } from "../address";
import { downloadCommented, getDraft, isSite } from "../api";
import { useLoad } from "../hooks";
import { useRun } from "../live";
import { ActionButton, Capped, Card, type Parent, Waiting } from "../parts/basics";
import { ClaimCard } from "../parts/ClaimCard";
import { Speakers } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Checked, CheckResult } from "../types";
import { fileName } from "../words";
import { Finding } from "./Finding";
import { MarkedDraft } from "./MarkedDraft";

const MOST = 200; // Claims at first.

type Filters = Record<string, Checked["label"][]>;

const OF_CLAIMS: Filters = { Problems: ["refuted", "disputed"], Unknown: ["unknown"], Supported: ["supported"] };
const OF_A_DRAFT: Filters = {
  Problems: ["refuted"],
  "Not confirmed": ["disputed", "unknown"],
  Confirmed: ["supported"],
};

export function Check() {
  const { claims, draft, omissions } = useRun<CheckResult>().result;
  const [{ show }, choose] = useChoices("show");
  const filters = draft ? OF_A_DRAFT : OF_CLAIMS;
  const chosen = Object.keys(filters).find((name) => name === show) ?? "";
  const passing = (name: string) => (checked: Checked) => !name || filters[name]!.includes(checked.label);
  const shown = claims.filter(passing(chosen));
  const filter = (
    <div class="actions filter" role="group" aria-label="Show">
      {["", ...Object.keys(filters)].map((name) => (
        <button aria-pressed={name === chosen} onClick={() => choose({ show: name })}>
          {name || "All"} ({claims.filter(passing(name)).length})
        </button>
      ))}
    </div>
  );
  const list = (
    <Capped items={shown} most={MOST}>
      {(checked) => <Finding checked={checked} />}
    </Capped>
  );
  return (
    <>
      <Verdict brief>{draft && !isSite && <Download />}</Verdict>
      <Speakers />
      {omissions.length > 0 && (
        <Card title="What the draft leaves out">
          <p class="soft">The sources support these facts, and they tell against its conclusion.</p>
          {omissions.map((claim) => (
            <ClaimCard claim={claim} />
          ))}
        </Card>
      )}
      {claims.length > 0 && (
        <Card title={draft ? fileName(draft.name) : "The claims"} aside={claims.length > 1 && filter}>
          {!shown.length && <p class="soft">There are none of these.</p>}
          {draft && !isSite ? <Audit only={chosen ? passing(chosen) : undefined}>{list}</Audit> : list}
        </Card>
      )}
    </>
  );
}

/** If the draft's text cannot be had, its statements are listed without it. */
function Audit({ only, children }: Parent<{ only?: (statement: Checked) => boolean }>) {
  const { id, claims } = useRun<CheckResult>().result;
  const { value: draft, error } = useLoad(() => getDraft(id), [id]);
  if (draft) return <MarkedDraft {...{ draft, only }} statements={claims} />;
  return (
    <>
      <Waiting error={error} />
      {error && children}
    </>
  );
}

function Download() {
  const { id } = useRun().result;
  return (
    <div class="actions">
      <ActionButton action={() => downloadCommented(id)}>Download the draft with comments</ActionButton>
    </div>
  );
}
