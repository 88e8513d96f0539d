// One page for every run. A format that it does not know is shown by its memo and its turns.
import type { FunctionComponent } from "preact";
import { isSite } from "../api";
import { Adopt } from "../case/History";
import { caseAddress, hasCase, useCase } from "../case/useCase";
import { Comparison } from "../formats/Comparison";
import { Decide, Panel } from "../formats/Decide";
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
import { matchesIn, useSeen } from "../visitor";
import { capital, cost, counted, when } from "../words";

type Tabs = Record<string, FunctionComponent>;

const TABS: Record<string, Tabs> = {
  decide: { decision: Decide, memo: Memo },
  solo: { decision: Decide, memo: Memo, turns: Turns },
  panel: { result: Panel, turns: Turns },
  research: { findings: Research, beliefs: Beliefs, graph: BeliefGraph, memo: Memo },
  plan: { plan: Plan, memo: Memo },
  match: { match: Match, memo: Memo },
  tournament: { leaderboard: Leaderboard, memo: Memo },
  compare: { result: Comparison, memo: Memo, turns: Transcript },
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
  useSeen(matchesIn([result]));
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

/** Whoever follows an old link learns that it is no longer the last word, or that it never was. */
function Superseded() {
  const { result, case: within, is_older } = useRun();
  const current = within?.questions.find(({ question }) => question === result.question);
  const currentLink = current && current.run !== result.id && <a href={`#/runs/${current.run}`}>{current.summary}</a>;
  const step = within?.history.find(({ id }) => id === result.id);
  if (result.what_if)
    return (
      <div class="stopped row">
        <p>
          <b>This is a what-if, and not the case's answer.</b> {currentLink}
        </p>
        {step && <Adopt step={step} />}
      </div>
    );
  const answered = within?.history.find(({ id }) => id === current?.run);
  const hasLaterAnswer = answered?.format === result.format && answered.created_at > result.created_at;
  if (!hasLaterAnswer && !(is_older && !isSite)) return null;
  return (
    <p class="stopped">
      <b>{currentLink ? "This case has a later answer." : "This case has moved on."}</b> {currentLink}{" "}
      {is_older && !isSite && "Whatever you start from this page is a what-if."}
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
            {hasCase(result) && <a href={caseAddress(result)}>The whole case</a>}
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
