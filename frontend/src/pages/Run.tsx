// One page for every run. A format that it does not know is shown by its memo and its turns.
import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import { isSite } from "../api";
import { BeliefGraph } from "../formats/BeliefGraph";
import { Decide } from "../formats/Decide";
import { Leaderboard } from "../formats/Leaderboard";
import { Match } from "../formats/Match";
import { Plan } from "../formats/Plan";
import { Research } from "../formats/Research";
import { useTitle } from "../hooks";
import { RunContext, useLive, useRun } from "../live";
import { RunActions } from "../parts/Actions";
import { Badge, Dialog, Problem } from "../parts/basics";
import { Blocks } from "../parts/Blocks";
import { Calls } from "../parts/Calls";
import { type Cited, Source } from "../parts/Source";
import { Transcript } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import type { Turn } from "../types";
import { capital, cost, counted, when } from "../words";

const Memo = () => (
  <article class="card memo">
    <Blocks blocks={useRun().memo} />
  </article>
);

const AllCalls = () => <Calls />;

function AnyFormat() {
  return useRun().result.status === "complete" ? (
    <>
      <Verdict brief />
      <Memo />
    </>
  ) : (
    <>
      <Verdict brief />
      <Transcript />
    </>
  );
}

const TABS: Record<string, Record<string, FunctionComponent>> = {
  decide: { debate: Decide, memo: Memo },
  research: { findings: Research, graph: BeliefGraph, memo: Memo },
  plan: { plan: Plan, memo: Memo },
  match: { match: Match, memo: Memo },
  tournament: { leaderboard: Leaderboard, memo: Memo },
};

export function RunPage({ id, tab }: { id: string; tab?: string }) {
  const { view, error, feed, restart } = useLive(id);
  const [cited, setCited] = useState<Cited>();
  const [turn, setTurn] = useState<Turn>();
  useTitle(view?.result.question ?? "Run");
  if (!view) return <Problem error={error} />;

  const { result } = view;
  const tabs: Record<string, FunctionComponent> = {
    ...(TABS[result.format] ?? { result: AnyFormat, turns: Transcript }),
    calls: AllCalls,
  };
  const current = tab && Object.hasOwn(tabs, tab) ? tab : Object.keys(tabs)[0]!;
  const Shown = tabs[current]!;
  const showPassage = (evidence: Cited["evidence"], claim?: Cited["claim"]) => setCited({ evidence, claim });
  const { valid, retried, failed } = result.health;
  return (
    <RunContext.Provider value={{ ...view, ...feed, restart, showPassage, showCalls: setTurn }}>
      <div class="head">
        <div>
          <div class="tags">
            <Badge word={result.format} />
            <Badge word={result.status} />
            {result.parent && <a href={`#/runs/${result.parent}`}>Linked to {result.parent}</a>}
            {result.study && <a href={`#/runs/${result.study}`}>Part of {result.study}</a>}
          </div>
          <h1>{result.question}</h1>
          <small>
            {when(result.created_at)} · {cost(result.usage)} · {counted(valid, "valid call")}, {retried} retried,{" "}
            {failed} failed
          </small>
        </div>
        {!isSite && <RunActions />}
      </div>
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
