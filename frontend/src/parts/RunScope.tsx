// Follows a run for the parts inside it, and holds the dialogs that they open.
import { useState } from "preact/hooks";
import { RunContext, useLive } from "../live";
import { type Cited, Source } from "../source/Source";
import type { CaseView, Claim, Turn } from "../types";
import { Consequences } from "../working/Consequences";
import type { Supposed } from "../working/supposing";
import { Dialog, type Parent, Problem, Waiting } from "./basics";
import { Calls } from "./Calls";
import { ClaimCard } from "./ClaimCard";

type Props = Parent<{ id: string; within: { value?: CaseView; reload: () => void } }>;

export function RunScope({ id, within, children }: Props) {
  const state = within.value?.history
    .flatMap((step) => (step.status === "complete" && !step.what_if ? step.id : []))
    .join();
  const { view, error, feed, restart } = useLive(id, state);
  const [supposed, suppose] = useState<Supposed>({});
  const [grounds, setGrounds] = useState<{ title: string; lead: string; claims: Claim[] }>();
  const [cited, setCited] = useState<Cited>();
  const [turn, setTurn] = useState<Turn>();
  if (!view) return <Waiting error={error} />;
  return (
    <RunContext.Provider
      value={{
        ...view,
        ...feed,
        case: within.value,
        reloadCase: within.reload,
        restart: () => {
          restart();
          within.reload();
        },
        showClaims: (title, lead, claims) => setGrounds({ title, lead, claims }),
        showPassage: (evidence, claim, input) => setCited({ evidence, claim, input }),
        supposed,
        suppose,
        showCalls: setTurn,
      }}
    >
      <Problem error={feed.connected ? error : new Error("The connection was lost. Trying again.")} />
      {children}
      {grounds && (
        <Dialog title={grounds.title} close={() => setGrounds(undefined)}>
          {grounds.lead && <p>{grounds.lead}</p>}
          {grounds.claims.map((claim) => (
            <ClaimCard claim={claim} worked />
          ))}
          {!grounds.claims.length && <p class="soft">No claim bears on this.</p>}
          <Consequences />
        </Dialog>
      )}
      {cited && (
        <Dialog title="In the source" close={() => setCited(undefined)}>
          <Source {...cited} />
        </Dialog>
      )}
      {turn && (
        <Dialog title={`Raw call: ${turn.speaker}`} close={() => setTurn(undefined)}>
          <Calls turn={turn} />
        </Dialog>
      )}
    </RunContext.Provider>
  );
}
