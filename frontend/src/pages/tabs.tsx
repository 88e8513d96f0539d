// The views of each format. One that is not known here is shown by its memo and its turns.
import type { FunctionComponent } from "preact";
import { Check } from "../check/Check";
import { Comparison } from "../formats/Comparison";
import { Decide } from "../formats/Decide";
import { Match } from "../formats/Match";
import { Panel } from "../formats/Panel";
import { Plan } from "../formats/Plan";
import { Leaderboard } from "../leaderboard/Leaderboard";
import { AnyFormat, Memo, Turns } from "../parts/Memo";
import { Transcript } from "../parts/Transcript";
import { BeliefGraph } from "../research/BeliefGraph";
import { Beliefs } from "../research/Beliefs";
import { Research } from "../research/Research";

type Tabs = Record<string, FunctionComponent>;

const TABS: Record<string, Tabs> = {
  decide: { decision: Decide, debate: Transcript, memo: Memo },
  solo: { decision: Decide, turns: Turns, memo: Memo },
  panel: { result: Panel, turns: Turns, memo: Memo },
  research: { findings: Research, beliefs: Beliefs, graph: BeliefGraph, memo: Memo },
  check: { result: Check, memo: Memo },
  plan: { plan: Plan, memo: Memo },
  match: { match: Match, memo: Memo },
  tournament: { leaderboard: Leaderboard, memo: Memo },
  compare: { result: Comparison, memo: Memo, turns: Transcript },
};

export const tabsOf = (format: string, hasTurns: boolean): Tabs =>
  TABS[format] ?? { result: AnyFormat, ...(hasTurns && { turns: Turns }), memo: Memo };
