// One page for every run. A format that it does not know is shown by its memo and its turns.
import type { FunctionComponent } from "preact";
import { isSite } from "../api";
import { hasCase, useCase } from "../case/useCase";
import { Comparison } from "../formats/Comparison";
import { Decide } from "../formats/Decide";
import { Match } from "../formats/Match";
import { Plan } from "../formats/Plan";
import { useTitle } from "../hooks";
import { Leaderboard } from "../leaderboard/Leaderboard";
import { useRun } from "../live";
import { RunActions } from "../parts/Actions";
import { Badge, Status } from "../parts/basics";
import { Calls } from "../parts/Calls";
import { AnyFormat, Memo, Turns } from "../parts/Memo";
import { RunScope } from "../parts/RunScope";
import { Transcript } from "../parts/Transcript";
import { BeliefGraph } from "../research/BeliefGraph";
import { Beliefs } from "../research/Beliefs";
import { Research } from "../research/Research";
import { capital, cost, counted, when } from "../words";

type Tabs = Record<string, FunctionComponent>;

const TABS: Record<string, Tabs> = {
  decide: { decision: Decide, memo: Memo },
  research: { findings: Research, beliefs: Beliefs, graph: BeliefGraph, memo: Memo },
  plan: { plan: Plan, memo: Memo },
  match: { match: Match, memo: Memo },
  tournament: { leaderboard: Leaderboard, memo: Memo },
  compare: { result: Comparison, turns: Transcript },
};

const AllCalls = () => <Calls />;

export const RunPage = ({ id, tab }: { id: string; tab?: string }) => (
  <RunScope id={id} within={useCase(id)}>
    <Head />
    <Superseded />
    <Views tab={tab} />
  </RunScope>
);

function Views({ tab }: { tab?: string }) {
  const { result, events } = useRun();
  useTitle(result.question);
  const spoken = events.some((event) => event.type === "turn");
  const tabs: Tabs = {
    ...(TABS[result.format] ?? { result: AnyFormat, ...(spoken && { turns: Turns }) }),
    calls: AllCalls,
  };
  const current = tab && Object.hasOwn(tabs, tab) ? tab : Object.keys(tabs)[0]!;
  const Shown = tabs[current]!;
  return (
    <>
      <nav class="tabs" aria-label="Views">
        {Object.keys(tabs).map((name) => (
          <a href={`#/runs/${result.id}/${name}`} aria-current={name === current ? "page" : undefined}>
            {capital(name)}
          </a>
        ))}
      </nav>
      <Shown />
    </>
  );
}

/** Whoever follows an old link to a decision learns that it is no longer the last word. */
function Superseded() {
  const { result, case: within } = useRun();
  const current = within?.current;
  if (result.format !== "decide" || current?.format !== "decide" || current.status !== "complete") return null;
  if (new Date(current.created_at) <= new Date(result.created_at)) return null;
  return (
    <p class="stopped">
      <b>This case has a later answer.</b> <a href={`#/runs/${current.id}`}>{current.summary}</a>
    </p>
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
        {(hasCase(result) || links.length > 0) && (
          <nav class="links" aria-label="Linked runs">
            {hasCase(result) && <a href={`#/cases/${result.id}`}>The whole case</a>}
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
