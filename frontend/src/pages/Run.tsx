// One page for every run. A format that it does not know is shown by its memo and its turns.
import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import { isSite } from "../api";
import { Comparison } from "../formats/Comparison";
import { Decide } from "../formats/Decide";
import { Match } from "../formats/Match";
import { Plan } from "../formats/Plan";
import { useTitle } from "../hooks";
import { Leaderboard } from "../leaderboard/Leaderboard";
import { RunContext, useLive, useRun } from "../live";
import { RunActions } from "../parts/Actions";
import { Badge, Dialog, Problem, Status, Waiting } from "../parts/basics";
import { Calls } from "../parts/Calls";
import { AnyFormat, Memo, Turns } from "../parts/Memo";
import { type Cited, Source } from "../parts/Source";
import { Transcript } from "../parts/Transcript";
import { BeliefGraph } from "../research/BeliefGraph";
import { Beliefs } from "../research/Beliefs";
import { Research } from "../research/Research";
import type { Turn } from "../types";
import { capital, cost, counted, when } from "../words";

type Tabs = Record<string, FunctionComponent>;

const TABS: Record<string, Tabs> = {
  decide: { debate: Decide, memo: Memo },
  research: { findings: Research, beliefs: Beliefs, graph: BeliefGraph, memo: Memo },
  plan: { plan: Plan, memo: Memo },
  match: { match: Match, memo: Memo },
  tournament: { leaderboard: Leaderboard, memo: Memo },
  compare: { result: Comparison, turns: Transcript },
};

const AllCalls = () => <Calls />;

export function RunPage({ id, tab }: { id: string; tab?: string }) {
  const { view, error, feed, restart } = useLive(id);
  const [cited, setCited] = useState<Cited>();
  const [turn, setTurn] = useState<Turn>();
  useTitle(view?.result.question ?? "Run");
  if (!view) return <Waiting error={error} />;

  const { result } = view;
  const spoken = feed.events.some((event) => event.type === "turn");
  const tabs: Tabs = {
    ...(TABS[result.format] ?? { result: AnyFormat, ...(spoken && { turns: Turns }) }),
    calls: AllCalls,
  };
  const current = tab && Object.hasOwn(tabs, tab) ? tab : Object.keys(tabs)[0]!;
  const Shown = tabs[current]!;
  const showPassage = (evidence: Cited["evidence"], claim?: Cited["claim"]) => setCited({ evidence, claim });
  return (
    <RunContext.Provider value={{ ...view, ...feed, restart, showPassage, showCalls: setTurn }}>
      <Head />
      <Problem error={feed.connected ? error : new Error("The connection was lost. Trying again.")} />
      <nav class="tabs" aria-label="Views">
        {Object.keys(tabs).map((name) => (
          <a href={`#/runs/${result.id}/${name}`} aria-current={name === current ? "page" : undefined}>
            {capital(name)}
          </a>
        ))}
      </nav>
      <Shown />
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

function Head() {
  const { result, links } = useRun();
  const { valid, retried, failed } = result.health;
  return (
    <div class="head">
      <div>
        <div class="tags">
          <Badge word={result.format} />
          <Status run={result} />
        </div>
        <h1>{result.question}</h1>
        <small>
          {when(result.created_at)} · {cost(result.usage)} · {counted(valid, "valid call")}, {retried} retried, {failed}{" "}
          failed
        </small>
        {links.length > 0 && (
          <nav class="links" aria-label="Linked runs">
            {links.map(({ id, label }) => (
              <a href={`#/runs/${id}`}>{label}</a>
            ))}
          </nav>
        )}
      </div>
      {!isSite && <RunActions />}
    </div>
  );
}
