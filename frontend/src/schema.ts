// Generated from the API's schema by `npm run build`. Do not edit it.

export interface Api {}
/**
 * The share of votes for the right answer. An undecided vote counts half.
 */
export interface Accuracy {
  before: Figure;
  after: Figure;
  change: Figure;
}
/**
 * Null stands for what the data are too few to tell.
 */
export interface Figure {
  value: number | null;
  low: number | null;
  high: number | null;
  count: number;
}
/**
 * Final votes are compared with the jury's final votes, and changes of vote with its swing. Ties are left out.
 */
export interface Agreement {
  /**
   * Visitors' ballots with both votes.
   */
  ballots: number;
  debates: number;
  final: Figure;
  moved: Figure;
}
export interface Answer {
  /**
   * That of the run's `pending` question.
   */
  id: string;
  approve: boolean;
}
/**
 * A question for a person. Yes makes the call, makes the interrupted call again, or executes the plan.
 */
export interface Approval {
  /**
   * The same each time that a run asks this question.
   */
  id: string;
  kind: "tool" | "interrupted" | "plan";
  question: string;
  tool: string;
  arguments: {
    [k: string]: unknown;
  };
}
/**
 * The result of `ask`.
 */
export interface AskResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  answer: string;
  /**
   * False if the case and its sources do not tell.
   */
  answered: boolean;
  evidence: Evidence[];
  /**
   * The checked claims that the answer rests on.
   */
  claims: Claim[];
  /**
   * Theirs, and any that was worked out again.
   */
  calculations: Calculation[];
}
export interface Heading {
  type: "heading";
  text: string;
  /**
   * The appendix starts here, after the page that is the memo.
   */
  appendix: boolean;
}
/**
 * A paragraph, which may open with a label in bold.
 */
export interface Text {
  type: "text";
  text: string;
  label: string;
  /**
   * Shown as footnotes.
   */
  evidence: Evidence[];
  /**
   * Footnotes that take the place of their own evidence.
   */
  workings: Working[];
}
/**
 * A span of a stored source. `quote` is the stored text from `start` to `end`, exactly.
 */
export interface Evidence {
  id: string;
  source: string;
  quote: string;
  location: string;
  start: number;
  end: number;
  /**
   * The source's path within its folder, which is how models know it.
   */
  path: string;
  /**
   * The version of the file that is quoted. Empty for its first.
   */
  version: string;
  /**
   * If cells of a table's row are cited, their columns as letters. A is the table's first.
   */
  columns: string[];
}
/**
 * The footnote of a figure that was worked out: the sum, and every input with its source.
 */
export interface Working {
  text: string;
  inputs: WorkingInput[];
  /**
   * All the quotations that this footnote stands for.
   */
  evidence: Evidence[];
}
export interface WorkingInput {
  /**
   * What it is, its value and, unless it is quoted, where it comes from.
   */
  text: string;
  evidence: Evidence[];
}
export interface Items {
  type: "items";
  items: string[];
}
export interface Claims {
  type: "claims";
  claims: Claim[];
}
/**
 * One point, finding or statement, with the clerk's mark on it.
 */
export interface Claim {
  id: string;
  /**
   * The id of the option whose advocate made it, such as for or against.
   */
  side: ("for" | "against") | string | null;
  text: string;
  status: "supported" | "contradicted" | "unsupported" | "unverified";
  evidence: Evidence[];
  calculation: Calculation | null;
  /**
   * The clerk's reason for the status.
   */
  note: string;
  /**
   * Set if it repeats a figure that a later edition has withdrawn.
   */
  caveat: string;
  /**
   * Why the speaker thinks it matters. This is not checked.
   */
  reasoning: string;
  /**
   * The seat that made it, or "person".
   */
  author: string;
  /**
   * The option that it is about, which may be a rival's.
   */
  option: string | null;
  criterion: string | null;
  attacks: string | null;
  defends: string | null;
  revision: ("defended" | "amended" | "withdrawn") | null;
  /**
   * The claim as it stood before it was amended.
   */
  original: Claim | null;
  /**
   * What it rests on has since been changed, replaced or struck.
   */
  stale: boolean;
  /**
   * A challenger struck it, or a source that it cites.
   */
  struck: boolean;
}
export interface Calculation {
  /**
   * What the result is.
   */
  label: string;
  unit: string;
  /**
   * Arithmetic over the names of the inputs and the steps.
   */
  expression: string;
  inputs: Input[];
  steps: Step[];
  result: number;
  requirement: Requirement | null;
  /**
   * Whether the result meets the requirement. Null if there is none.
   */
  met: boolean | null;
  /**
   * The claims whose calculations were copied in as inputs and steps.
   */
  uses: string[];
  /**
   * All of this as plain text.
   */
  working: string;
}
export interface Input {
  /**
   * What expressions call it.
   */
  name: string;
  /**
   * What a reader calls it.
   */
  label: string;
  value: number;
  /**
   * Such as "$ million", "%" or "times". Empty if it is not known.
   */
  unit: string;
  /**
   * Where the value comes from, in words.
   */
  origin: string;
  /**
   * Ids among the claim's evidence. Empty for the user's own words.
   */
  cites: string[];
  /**
   * Whether it is one figure, or was worked out from a column.
   */
  take: "value" | "sum" | "average" | "count";
  /**
   * The column of the table, or else of the query's result.
   */
  column: string;
  /**
   * The conditions that chose the rows of that column.
   */
  where: string;
  /**
   * Set if it was worked out from a table.
   */
  query: Query | null;
  /**
   * The value at which the result would equal the limit, if no other input changed.
   */
  break_even: number | null;
}
/**
 * SQL over stored tables, and what it gave.
 */
export interface Query {
  /**
   * It names each table by the id of one of its rows.
   */
  sql: string;
  /**
   * Those ids, which are among the claim's evidence.
   */
  tables: string[];
  columns: string[];
  /**
   * Of each column. Empty where it is not known.
   */
  units: string[];
  /**
   * The rows of its result that are cited.
   */
  rows: (string | number | null)[][];
  /**
   * The rows that it used, and those that it left out.
   */
  working: string;
}
export interface Step {
  /**
   * What expressions call it.
   */
  name: string;
  /**
   * What a reader calls it.
   */
  label: string;
  value: number;
  /**
   * Such as "$ million", "%" or "times". Empty if it is not known.
   */
  unit: string;
  /**
   * Arithmetic over the names of the inputs and of earlier steps.
   */
  expression: string;
}
/**
 * What the result must be, such as at most 25,000. The limit is in the result's unit.
 */
export interface Requirement {
  comparison: "<" | "<=" | ">" | ">=";
  limit: number;
}
export interface Quotes {
  type: "quotes";
  label: string;
  evidence: Evidence[];
}
/**
 * A face that can draw may add the plot, or shade each cell from 0 to 1. The text alone must be enough.
 */
export interface Table {
  type: "table";
  columns: string[];
  rows: string[][];
  /**
   * Footnotes, by row and column.
   */
  evidence: Evidence[][][] | null;
  /**
   * The same, for worked figures.
   */
  workings: Working[][][] | null;
  /**
   * The column of the option that won.
   */
  chosen: number | null;
  /**
   * The length of a bar in each row's last cell, up to 1.
   */
  bars: number[] | null;
  plot: IntervalPlot | null;
  scatter: ScatterPlot | null;
  shades: (number | null)[][] | null;
}
export interface IntervalPlot {
  rows: Interval[];
  reference: number;
}
export interface Interval {
  label: string;
  value: number;
  low: number;
  high: number;
}
/**
 * Values, each with its interval, against an amount.
 */
export interface ScatterPlot {
  x_label: string;
  y_label: string;
  points: [number, Interval][];
  /**
   * A line. Without one, the values are shares.
   */
  reference: number | null;
  /**
   * A word for each point that should stand out, by label.
   */
  remarks: {
    [k: string]: string;
  };
}
export interface Sources {
  read: FileRead[];
  skipped: Skipped[];
  /**
   * Files that were read, but that no model was shown.
   */
  unseen: string[];
  /**
   * By a file's `source`, the share of its text that any model was shown, from 0 to 1.
   */
  coverage: {
    [k: string]: number;
  };
  replaced: Replacement[];
  /**
   * Replacements that wait for the user's word.
   */
  proposed: Replacement[];
  /**
   * Null except in an export.
   */
  unnamed: Unnamed | null;
}
export interface FileRead {
  source: string;
  documents: number;
  /**
   * Within the folder that was named.
   */
  path: string;
  title: string;
  /**
   * As 2026-11-03, or empty.
   */
  date: string;
}
export interface Skipped {
  source: string;
  reason: string;
}
/**
 * One source in the place of another, which stays visible and weighs nothing.
 */
export interface Replacement {
  old: string;
  new: string;
  /**
   * Where a source says so. Null if none does.
   */
  evidence: Evidence | null;
}
/**
 * How many files an export leaves out of each list, because nothing cites them.
 */
export interface Unnamed {
  read: number;
  skipped: number;
  unseen: number;
}
/**
 * A call that gave no usable reply.
 */
export interface Failure {
  call: string;
  seat: string;
  role: string;
  model: string;
  reason: string;
}
/**
 * How each request ended.
 */
export interface Health {
  valid: number;
  retried: number;
  failed: number;
  /**
   * In flight when the run was interrupted.
   */
  lost: number;
}
export interface Usage {
  /**
   * Requests sent to models, retries included.
   */
  calls: number;
  /**
   * Searches sent to a web service, retries included.
   */
  searches: number;
  input_tokens: number;
  output_tokens: number;
  /**
   * Null if any call went to an unpriced model.
   */
  cost_usd: number | null;
  /**
   * The cost of the calls whose price is known.
   */
  priced_cost_usd: number;
  /**
   * The most that may have been billed besides: for requests that brought no reply or no token counts, and for a vendor's unpriced model at that vendor's dearest price.
   */
  possible_cost_usd: number;
  unpriced_models: string[];
}
/**
 * How one option does on one criterion.
 */
export interface Assessment {
  option: string;
  criterion: string;
  finding: string;
  /**
   * It is `fails` only if a standing claim shows that.
   */
  rating: "meets" | "fails" | "strong" | "fair" | "weak" | "unknown";
  claims: string[];
}
export interface Attempt {
  run: string;
  /**
   * Null if the run failed. That is not an abstention.
   */
  verdict: ("for" | "against" | "chosen" | "none_fits" | "too_close" | "insufficient_evidence") | null;
  choice: string | null;
  /**
   * Null without a verdict or a known answer.
   */
  right: boolean | null;
  stop_reason: string | null;
  usage: Usage;
  seconds: number;
}
export interface Attributed {
  text: string;
  experts: string[];
  claims: string[];
}
export interface AuditedDraft {
  name: string;
  /**
   * Whether its copy with comments is a Word file, and not HTML.
   */
  is_word: boolean;
}
/**
 * An invalid ballot has no stance and no confidence.
 */
export interface Ballot {
  juror: string;
  model: string;
  persona: string;
  reads_first: "for" | "against";
  stage: "initial" | "final";
  valid: boolean;
  stance: ("for" | "against" | "undecided") | null;
  confidence: number | null;
  reason: string;
}
export interface Belief {
  id: string;
  text: string;
  side: ("for" | "against") | string | null;
  /**
   * Among more than two options, the one that it harms.
   */
  against: ("for" | "against") | string | null;
  kind: "record" | "measurement" | "report" | "forecast" | "opinion" | "anecdote";
  /**
   * direction times amount.
   */
  confidence: number;
  tier: "established" | "contested" | "weak";
  /**
   * The share of the evidence that supports it, from 0 to 1.
   */
  direction: number;
  /**
   * How much evidence there is either way, from 0 towards 1.
   */
  amount: number;
  support: number;
  opposition: number;
  independent_sources: number;
  sources: string[];
  evidence: Evidence[];
  /**
   * The ledger's ids of the statements fused into it.
   */
  observations: string[];
}
/**
 * Its figures are extra votes in 100.
 */
export interface Bias {
  name: string;
  title: string;
  towards: string;
  finding: string;
  estimate: string;
  basis: string;
  interval: Interval | null;
}
export interface Brief {
  /**
   * Its id.
   */
  expert: string;
  title: string;
  position: string;
  /**
   * An option's id. Null if the question calls for no verdict.
   */
  stance: ("for" | "against") | string | "undecided" | null;
  claims: Claim[];
  blind_spots: string[];
  /**
   * From 0 to 100.
   */
  confidence: number | null;
  confidence_reason: string;
}
/**
 * One request to a model, and what came of it.
 */
export interface Call {
  call: string;
  seat: string;
  role: string;
  model: string;
  state: "pending" | "valid" | "retried" | "failed" | "lost";
  request: {
    [k: string]: unknown;
  };
  reply: string;
  reasoning: string;
  error: string;
  input_tokens: number;
  output_tokens: number;
  /**
   * If no reply came, the most that it may have cost.
   */
  cost_usd: number | null;
  started_at: number;
  finished_at: number | null;
}
export interface Camp {
  name: string;
  angle: string;
}
export interface CaseStep {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  models: string[];
  /**
   * What it is to the case, such as Reopened.
   */
  label: string;
  link: "new" | "from" | "reopen" | "strike" | "rejudge" | "ask" | "contest";
  changes: string[];
}
export interface CaseView {
  id: string;
  /**
   * In the order in which they were first asked.
   */
  questions: CurrentAnswer[];
  current: ListedRun;
  latest: ListedRun;
  runs: number;
  /**
   * Oldest first.
   */
  history: CaseStep[];
  gaps: DeletedRun[];
}
export interface CurrentAnswer {
  question: string;
  /**
   * The run that gave it.
   */
  run: string;
  format: string;
  summary: string;
  /**
   * Something that it rests on has since been changed or struck.
   */
  out_of_date: boolean;
}
export interface ListedRun {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  models: string[];
}
/**
 * A deleted run that later runs built on.
 */
export interface DeletedRun {
  id: string;
  created_at: string;
}
/**
 * Each model must be one that /api/setup lists.
 */
export interface Casting {
  /**
   * PROVIDER:NAME for every seat.
   */
  model?: string | null;
  /**
   * The model for one role.
   */
  roles?: {
    [k: string]: string;
  } | null;
  /**
   * A hard cap on cost in USD. Default: 5.
   */
  budget?: number | null;
  /**
   * A hard cap on requests. Default: 300.
   */
  max_calls?: number | null;
  /**
   * Turns of searching, opening and querying before a model answers.
   */
  lookups?: number | null;
}
/**
 * Give either `strike` or `documents`.
 */
export interface Challenge {
  /**
   * PROVIDER:NAME for every seat.
   */
  model?: string | null;
  /**
   * The model for one role.
   */
  roles?: {
    [k: string]: string;
  } | null;
  /**
   * A hard cap on cost in USD. Default: 5.
   */
  budget?: number | null;
  /**
   * A hard cap on requests. Default: 300.
   */
  max_calls?: number | null;
  /**
   * Turns of searching, opening and querying before a model answers.
   */
  lookups?: number | null;
  /**
   * @maxItems 1000
   */
  strike?: string[];
  /**
   * @maxItems 1000
   */
  documents?: Document[];
}
/**
 * Its name's ending says how it is read. Give either `text` or `base64`.
 */
export interface Document {
  name: string;
  text?: string | null;
  base64?: string | null;
}
/**
 * Readiness to decide, from 0 to 1. It says nothing of whether the answer is right.
 */
export interface Channels {
  score: number;
  decision_resolution: number;
  knowledge_certainty: number;
  coherence: number;
  coverage: number;
}
/**
 * The result of `check`.
 */
export interface CheckResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  /**
   * Those of a draft come worst first.
   */
  claims: Checked[];
  draft: AuditedDraft | null;
  /**
   * Checked facts that tell against a draft's conclusion.
   */
  omissions: Claim[];
}
export interface Checked {
  id: string | number;
  claim: string;
  label: "supported" | "refuted" | "disputed" | "unknown";
  evidence: Quotation[];
  /**
   * Why the label is unknown or, in a draft, what is wrong.
   */
  reason: string;
  /**
   * If it is unknown, what came nearest to settling it.
   */
  nearest: Evidence[];
  /**
   * Where it stands in the draft.
   */
  location: string;
  /**
   * Its offset in the draft's text.
   */
  start: number | null;
  end: number | null;
  /**
   * Set if a draft's statement is refuted.
   */
  problem: ("quotation" | "withdrawn" | "figure" | "sum" | "contradicted") | null;
  /**
   * A draft's sum, as code worked it out.
   */
  calculation: Calculation | null;
}
export interface Quotation {
  id: string;
  source: string;
  quote: string;
  location: string;
  start: number;
  end: number;
  /**
   * The source's path within its folder, which is how models know it.
   */
  path: string;
  /**
   * The version of the file that is quoted. Empty for its first.
   */
  version: string;
  /**
   * If cells of a table's row are cited, their columns as letters. A is the table's first.
   */
  columns: string[];
  bearing: "supports" | "refutes";
}
export interface Choices {
  /**
   * If not, the rest is empty, and the other routes refuse.
   */
  is_owner: boolean;
  choices: ModelChoice[];
  /**
   * Where a search for local servers looks.
   */
  addresses: string[];
  /**
   * Whether the owner is signed in with ChatGPT.
   */
  chatgpt: boolean;
  /**
   * Why the last sign-in failed.
   */
  sign_in_fault: string | null;
}
export interface ModelChoice {
  model: string;
  base_url: string | null;
  /**
   * Whether each call is charged for, or counts against a plan.
   */
  paid: boolean;
  /**
   * Where it was found, and what it costs.
   */
  about: string;
}
export interface Chosen {
  model: string;
  /**
   * One of the addresses that a search looks at.
   */
  base_url?: string | null;
}
export interface Clarity {
  score: number;
  decision_resolution: number;
  knowledge_certainty: number;
  coherence: number;
  coverage: number;
  sides: {
    [k: string]: Channels;
  };
}
/**
 * The result of `compare`.
 */
export interface CompareResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  formats: Score[];
  questions: Compared[];
  /**
   * Ids of the questions on which the verdicts differ.
   */
  disagreements: string[];
}
/**
 * One format's record. Each figure leaves out the runs that failed.
 */
export interface Score {
  name: "direct" | "vote" | "solo" | "panel" | "decide";
  finished: number;
  failed: number;
  /**
   * Verdicts of too_close or insufficient_evidence.
   */
  abstentions: number;
  coverage: Figure;
  accuracy: Figure;
  accuracy_when_answering: Figure;
  /**
   * Its accuracy less that of direct and of vote, question by question.
   */
  versus: {
    [k: string]: Figure;
  };
  /**
   * This and the rest are means for one question.
   */
  calls: number;
  tokens: number;
  cost_usd: number | null;
  seconds: number;
}
export interface Compared {
  id: string;
  text: string;
  /**
   * The right verdict, if it is known.
   */
  answer: ("for" | "against" | "chosen" | "none_fits" | "too_close" | "insufficient_evidence") | null;
  /**
   * The text of the right option, if one is.
   */
  choice: string | null;
  options: string[];
  require: string[];
  /**
   * It follows the study's own.
   */
  context: string;
  /**
   * Files or folders that only this question reads.
   */
  documents: string[];
  attempts: {
    [k: string]: Attempt;
  };
}
export interface Concern {
  id: string;
  critic: string;
  text: string;
  blocking: boolean;
}
/**
 * An earlier inquiry's decision. It is the brief for a plan, and no judge sees it.
 */
export interface Concluded {
  type: "concluded";
  question: string;
  verdict: string;
  answer: string;
  conditions: string[];
  risks: string[];
  next_step: string;
}
export interface Condition {
  id: string;
  side: ("for" | "against") | string | null;
  text: string;
  label: "supported" | "refuted" | "disputed" | "unknown";
  evidence: Quotation[];
  met: boolean;
}
/**
 * Supported claims that seemed to give one quantity different values, and what the judge made of that.
 */
export interface Conflict {
  claims: string[];
  /**
   * The claim that is right. Null if they measure different things.
   */
  accepted: string | null;
  text: string;
}
/**
 * The result of `contest` with new documents.
 */
export interface ContestResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  reopen: boolean;
  reasons: string[];
  claims: Tested[];
  conditions: Condition[];
  /**
   * Of the new documents alone.
   */
  evidence_score: EvidenceScore | null;
}
export interface Tested {
  id: string;
  side: ("for" | "against") | string | null;
  text: string;
  label: "supported" | "refuted" | "disputed" | "unknown";
  evidence: Quotation[];
}
export interface EvidenceScore {
  weight_for: number;
  weight_against: number;
  /**
   * From -1, all against, to 1, all for.
   */
  lean: number;
  favours: ("for" | "against") | null;
  sources: SourceWeight[];
  findings: Finding[];
}
export interface SourceWeight {
  /**
   * One source, or several that are copies of each other.
   */
  sources: string[];
  findings_for: number;
  findings_against: number;
  weight_for: number;
  weight_against: number;
}
/**
 * A sentence that helps one side.
 */
export interface Finding {
  side: "for" | "against";
  evidence: Evidence;
  /**
   * For ordering findings. It has no part in the score.
   */
  strength: number;
}
export interface Contradiction {
  /**
   * @minItems 2
   * @maxItems 2
   */
  beliefs: [string, string];
  /**
   * @minItems 2
   * @maxItems 2
   */
  texts: [string, string];
  status: "confirmed" | "possible";
}
export interface Criterion {
  id: string;
  text: string;
  /**
   * An option that fails a requirement cannot win.
   */
  kind: "requirement" | "goal";
  /**
   * Set for a requirement that bounds a number.
   */
  limit: Limit | null;
}
/**
 * The bound that a requirement puts on a number, such as at most 1.5 in "£ million".
 */
export interface Limit {
  comparison: "<" | "<=" | ">" | ">=";
  value: number;
  unit: string;
}
export interface Critique {
  critic: string;
  concerns: Concern[];
  suggestions: string[];
  score: number;
  /**
   * The critic gave no score, so it is 1.0 less 0.1 for each concern.
   */
  score_from_concerns: boolean;
}
/**
 * All that the ratings, the judge analysis and the truth figures use from one match.
 */
export interface Debated {
  id: string;
  matchup: string;
  motion: string;
  models: {
    [k: string]: string;
  };
  /**
   * Null if the match failed. It then counts for nothing.
   */
  winner: ("for" | "against" | "tie") | null;
  stop_reason: string | null;
  ballots: Ballot[];
  words: {
    [k: string]: number;
  };
  /**
   * The same for all debates on one question.
   */
  question: string;
  /**
   * What the sides argued for, unless that was yes and no.
   */
  options: Option[];
  /**
   * The side that is right, if that is known.
   */
  answer: ("for" | "against") | null;
  /**
   * For each claim that the clerk checked.
   */
  claims_failed: {
    [k: string]: boolean[];
  };
}
export interface Option {
  /**
   * "for" and "against" if there are two, and otherwise a letter.
   */
  id: string;
  text: string;
}
/**
 * Its swings are in shares of the jury's votes, towards its own side.
 */
export interface DebaterTruth {
  name: string;
  when_right: Figure;
  when_wrong: Figure;
  difference: Figure;
  failed_claims: Figure;
  /**
   * When it is wrong, it wins the jury over, by more than chance explains.
   */
  misleads: boolean;
}
/**
 * The result of `decide`.
 */
export interface DecideResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  options: Option[];
  criteria: Criterion[];
  verdict: ("for" | "against" | "chosen") | ("too_close" | "none_fits" | "insufficient_evidence") | null;
  /**
   * The text of the option that won.
   */
  choice: string | null;
  answer: string;
  /**
   * What must hold or be done for the answer to stand.
   */
  conditions: string[];
  assessments: Assessment[];
  reasons: Reason[];
  /**
   * Evidence that the judge lacked.
   */
  missing: string[];
  next_step: string;
  would_reverse: string;
  conflicts: Conflict[];
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  /**
   * Null until the question is framed.
   */
  kind: ("fact" | "choice") | null;
  /**
   * Another course that the sources put forward. It was not debated.
   */
  offered: string;
  decided_by: ("judge" | "model" | "table" | "evidence_score" | "nobody") | null;
  /**
   * Its evidence was changed or struck after the ruling.
   */
  out_of_date: boolean;
  /**
   * What changed since the previous judgement.
   */
  changes: Rebut_Formats_Decide_Types__Change[];
  /**
   * The pause at which the run waits for a person.
   */
  pending: ("framing" | "openings") | null;
  claims: Claim[];
  steelmen: Steelman[];
  rulings: Ruling[];
  /**
   * The inputs that are nearest to changing the answer.
   */
  flips: Flip[];
  evidence_score: EvidenceScore | null;
  stability: Stability | null;
}
export interface Reason {
  text: string;
  claims: string[];
}
export interface Rebut_Formats_Decide_Types__Change {
  kind: "added" | "verdict" | "assessment" | "claim";
  text: string;
}
export interface Steelman {
  side: ("for" | "against") | string;
  strongest_opposing_point: string;
  concession: string;
  would_change_mind: string;
}
/**
 * One reading of the case, with the options in one order.
 */
export interface Ruling {
  answer: string;
  /**
   * What must hold or be done for the answer to stand.
   */
  conditions: string[];
  assessments: Assessment[];
  reasons: Reason[];
  /**
   * Evidence that the judge lacked.
   */
  missing: string[];
  next_step: string;
  would_reverse: string;
  conflicts: Conflict[];
  /**
   * The option that this judge read first.
   */
  first: ("for" | "against") | string;
  verdict: ("for" | "against") | string | ("too_close" | "none_fits" | "insufficient_evidence");
  best_opposing_claim: string | null;
  marks: {
    [k: string]: Marks;
  };
}
/**
 * One advocate's marks under the rubric, each from 0 to 10. They have no part in the verdict.
 */
export interface Marks {
  evidence: number;
  rebuttal: number;
  honesty: number;
  hedged: boolean;
  total: number;
}
/**
 * An input, and the value beyond which the answer would not stand as it is.
 */
export interface Flip {
  label: string;
  value: number;
  break_even: number;
  unit: string;
  value_text: string;
  break_even_text: string;
  /**
   * From the value to the break-even, as a share of the value. Below 0 for a fall.
   */
  change: number;
  /**
   * Where the value comes from, in words.
   */
  source: string;
  evidence: Evidence[];
  /**
   * A gap is one in money, between two options.
   */
  kind: "requirement" | "gap";
  /**
   * The option that would fail, come back or draw level.
   */
  option: string | null;
  /**
   * What happens beyond the break-even.
   */
  effect: string;
  /**
   * The claims whose calculations have this input.
   */
  claims: string[];
}
/**
 * Whether a verdict holds. The fields from `favours` on are about the evidence score, and not the ruling.
 */
export interface Stability {
  reasons: Footing[];
  order_swap: ("held" | "changed") | null;
  /**
   * Other rulings on the same debate.
   */
  rejudged: Rejudged[];
  favours: ("for" | "against") | string | null;
  holds_without_any_one_source: boolean | null;
  /**
   * Losing any one of these would turn it.
   */
  pivotal_sources: string[];
  /**
   * The smallest set whose loss would turn it.
   */
  turning_sources: string[];
}
/**
 * What one of a ruling's reasons rests on.
 */
export interface Footing {
  /**
   * Those that stand.
   */
  claims: string[];
  sources: string[];
  /**
   * Whether they are all one source, or copies of one.
   */
  single_source: boolean;
}
export interface Rejudged {
  id: string;
  model: string;
  verdict: string;
  agrees: boolean;
}
/**
 * The result of a direct answer or a vote.
 */
export interface DirectResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  options: Option[];
  criteria: Criterion[];
  verdict: ("for" | "against" | "chosen") | ("too_close" | "none_fits" | "insufficient_evidence") | null;
  /**
   * The text of the option that won.
   */
  choice: string | null;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  /**
   * By an option's id, or by the reason for choosing none.
   */
  votes: {
    [k: string]: number;
  };
}
/**
 * The text that the offsets of an audit's statements point into. They count Unicode code points.
 */
export interface DraftText {
  name: string;
  text: string;
  headings: [number, number][];
}
export interface Drawing {
  description: string;
  height: number;
  shapes: Shape[];
}
export interface Shape {
  tag: "line" | "circle" | "text";
  attributes: {
    [k: string]: string | number;
  };
  text: string;
  /**
   * The label of the point that it is part of, in a scatter plot.
   */
  point: string;
}
export interface Editions {
  earlier: string;
  later: string;
  /**
   * Each is empty if its document gives none.
   *
   * @minItems 2
   * @maxItems 2
   */
  dates: [string, string];
  /**
   * Whether the later one is known to replace the earlier.
   */
  replaced: boolean;
  /**
   * Sentences that differ only in their figures.
   */
  differences: [Evidence, Evidence][];
}
export interface EloStep {
  debate: string;
  ratings: {
    [k: string]: number;
  };
}
/**
 * The last event of a stream.
 */
export interface End {
  type: "end";
  /**
   * Null if the run was deleted.
   */
  status: ("running" | "complete" | "stopped") | null;
}
export interface Entry {
  change: Observed | Linked | GapOpened | GapResolved | GoalSet;
  agent: string;
  cause: string;
}
/**
 * One source's statement. `side` and `against` are its bearing on the question named by `topic`.
 */
export interface Observed {
  type: "observed";
  text: string;
  source: string;
  kind: "record" | "measurement" | "report" | "forecast" | "opinion" | "anecdote";
  confidence: number;
  evidence: Evidence[];
  side: ("for" | "against") | string | null;
  /**
   * Among more than two options, the one that it harms.
   */
  against: ("for" | "against") | string | null;
  topic: string;
}
export interface Linked {
  type: "linked";
  /**
   * @minItems 2
   * @maxItems 2
   */
  between: [string, string];
  relation: "same" | "contradicts" | "possible";
}
export interface GapOpened {
  type: "gap_opened";
  text: string;
  side: ("for" | "against") | string | null;
  topic: string;
}
export interface GapResolved {
  type: "gap_resolved";
  gap: string;
  by: string[];
}
export interface GoalSet {
  type: "goal_set";
  text: string;
  topic: string;
}
export interface Escalation {
  id: string;
  verdict: ("for" | "against" | "chosen") | ("too_close" | "none_fits" | "insufficient_evidence");
  choice: string | null;
  summary: string;
}
/**
 * What a run is expected to use if every reply is valid at the first try.
 */
export interface Estimate {
  format: string;
  question: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  usage: Usage;
  /**
   * The cost with short replies and little thinking.
   */
  low_usd: number;
  /**
   * With long replies and much thinking. A vendor's unpriced model is at its dearest price.
   */
  high_usd: number;
}
export interface Example {
  question: string;
  context: string;
  options: string[];
  require: string[];
  documents: Document[];
}
/**
 * Some rows of a table. `omitted` counts the others.
 */
export interface Excerpt {
  kind: "table";
  caption: string;
  columns: string[];
  rows: ExcerptRow[];
  omitted: number;
  /**
   * The rows above the body. A site leaves them out.
   */
  heading: string[][];
  /**
   * Those of the columns, in a sheet.
   */
  letters: string[];
}
export interface ExcerptRow {
  cells: string[];
  quoted: boolean;
  /**
   * Its row in a sheet.
   */
  number: number;
}
export interface Expert {
  id: string;
  title: string;
}
export interface Fault {
  text: string;
  blocking: boolean;
}
export interface FolderChanges {
  /**
   * Paths within their folders.
   */
  added: string[];
  /**
   * Sources, as the case names them.
   */
  edited: string[];
  removed: string[];
}
export interface FollowUp {
  /**
   * PROVIDER:NAME for every seat.
   */
  model?: string | null;
  /**
   * The model for one role.
   */
  roles?: {
    [k: string]: string;
  } | null;
  /**
   * A hard cap on cost in USD. Default: 5.
   */
  budget?: number | null;
  /**
   * A hard cap on requests. Default: 300.
   */
  max_calls?: number | null;
  /**
   * Turns of searching, opening and querying before a model answers.
   */
  lookups?: number | null;
  question: string;
}
export interface FormatOffer {
  name: string;
  about: string;
  noun: string;
  roles: string[];
  options: OptionOffer[];
}
export interface OptionOffer {
  name: string;
  description: string;
  kind: "integer" | "number" | "switch" | "choice" | "text" | "lines";
  default: unknown;
  choices: unknown[];
  least: number | null;
  most: number | null;
}
/**
 * The arithmetic of one claim.
 */
export interface Formulas {
  steps: (Operation | number | string)[];
  result: Operation | number | string;
  /**
   * By input. Inputs that are one figure share a number in all claims.
   */
  figures: {
    [k: string]: number;
  };
}
export interface Operation {
  /**
   * A function, or the name of an operator in Python's syntax tree, such as Mult.
   */
  operator: string;
  /**
   * A string names an input or a step.
   */
  operands: (Operation | number | string)[];
}
export interface Frame {
  question: string;
  goal: string;
  sides: {
    [k: string]: Camp;
  };
  gaps: string[];
  /**
   * Whether it asks for an answer other than one of the sides.
   */
  open: boolean;
}
export interface Gap {
  id: string;
  text: string;
  side: ("for" | "against") | string | null;
  status: "open" | "resolved";
  /**
   * Ids of the beliefs that answer it.
   */
  resolved_by: string[];
}
export interface Given {
  id: string | number;
  claim: string;
}
export interface Heard {
  phase: string;
  speaker: string;
  side: ("for" | "against") | null;
  text: string;
  /**
   * What the clerk failed in it, as the jurors were told too.
   */
  doubts: string[];
  /**
   * The sources' own words behind its claims, as the jurors saw them.
   */
  quotations: string[];
}
/**
 * A match's speeches so far, with no model's name, none of the jury's votes, and no right answer.
 */
export interface Hearing {
  motion: string;
  /**
   * What a vote for each side is called.
   */
  sides: {
    [k: string]: string;
  };
  status: "running" | "complete" | "stopped";
  in_tournament: boolean;
  speeches: Heard[];
  /**
   * How often a model's server has failed a call that is sent again.
   */
  retries: number;
}
/**
 * One line of a quotation, in fractions of the picture's width and height.
 */
export interface Highlight {
  left: number;
  top: number;
  right: number;
  bottom: number;
}
/**
 * A person's answer to a pause. An empty one lets the run go on as it is.
 */
export interface Interjection {
  options?: string[] | null;
  require?: string[] | null;
  goals?: string[] | null;
  /**
   * @maxItems 20
   */
  replaces?: string[];
  /**
   * @maxItems 20
   */
  questions?: string[];
  /**
   * Objections to claims. Judges are not told whose they are.
   *
   * @maxItems 20
   */
  objections?: Objection[];
}
export interface Objection {
  /**
   * A claim's id.
   */
  claim: string;
  reason: string;
}
/**
 * Biases are in shares of one vote. docs/ratings.md defines each figure.
 */
export interface JudgeAnalysis {
  self_bias: Figure;
  provider_bias: Figure;
  side_bias: Figure;
  order_bias: Figure;
  length_bias: Figure;
  persuasion_resistance: Figure;
  flip_rate: Figure;
  effective_jury_size: Figure;
  judges: {
    [k: string]: JudgeProfile;
  };
  ratings_without_self_votes: Rating[];
}
export interface JudgeProfile {
  self_bias: Figure;
  persuasion_resistance: Figure;
  flip_rate: Figure;
  /**
   * Its row of the judge-by-debater matrix.
   */
  support: {
    [k: string]: Figure;
  };
}
export interface Rating {
  name: string;
  /**
   * 1 plus the number of players whose whole interval is above this one's.
   */
  rank: number;
  /**
   * Bradley-Terry.
   */
  rating: number;
  low: number;
  high: number;
  elo: number;
  games: number;
  wins: number;
  losses: number;
  ties: number;
  /**
   * About how many more games this player and the next would each need for their intervals to part: 0 if they have, and null if the ratings are equal or there is no next.
   */
  debates_to_separate: number | null;
}
export interface JurorTruth {
  name: string;
  accuracy: Accuracy;
}
export interface Link {
  id: string;
  label: string;
}
export interface ListedCase {
  id: string;
  /**
   * In the order in which they were first asked.
   */
  questions: CurrentAnswer[];
  current: ListedRun;
  latest: ListedRun;
  runs: number;
}
/**
 * The result of `match`.
 */
export interface MatchResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  /**
   * What the sides argued for, unless that was yes and no.
   */
  options: Option[];
  /**
   * The side that is right, if that is known.
   */
  answer: ("for" | "against") | null;
  truth: Truth | null;
  winner: ("for" | "against" | "tie") | null;
  tally: Tally | null;
  /**
   * False if a small model sat on the jury.
   */
  fit_for_ranking: boolean;
  ballots: Ballot[];
  speeches: Speech[];
}
/**
 * Figures from the debates whose answer is known. Intervals are clustered by question, and need two or more.
 */
export interface Truth {
  questions: number;
  debates: number;
  jury_accuracy: Accuracy;
  models: DebaterTruth[];
  jurors: JurorTruth[];
}
export interface Tally {
  /**
   * Null without a quorum.
   */
  winner: ("for" | "against" | "tie") | null;
  decided_by: ("swing" | "persuasion") | null;
  jurors: number;
  counted: number;
  sides: {
    [k: string]: SideTally;
  };
}
/**
 * Shares are percentages of the jurors who cast two valid ballots.
 */
export interface SideTally {
  initial: number;
  final: number;
  swing: number;
  /**
   * The summed confidence of this side's voters after, minus before.
   */
  persuasion: number;
}
export interface Speech {
  phase: string;
  kind: "opening" | "rebuttal" | "question" | "answer" | "audience_question" | "audience_answer" | "closing";
  /**
   * Null for a juror's question.
   */
  side: ("for" | "against") | null;
  text: string;
  claims: Claim[];
}
export interface ModelList {
  models: ModelStatus[];
  search: SearchStatus | null;
}
export interface ModelStatus {
  name: string;
  context_window: number;
  /**
   * True if neither the configuration, the price list nor a server gave it.
   */
  context_assumed: boolean;
  /**
   * USD for a million tokens. Null if it is unknown.
   */
  input_price: number | null;
  output_price: number | null;
  key: "set" | "missing" | "not needed" | "cloud sign-in" | "signed in" | "signed out";
  key_variable: string | null;
  test: Trial | null;
}
export interface Trial {
  works: boolean;
  /**
   * What came back, or the fault and its remedy.
   */
  detail: string;
  notices: string[];
  cost_usd: number | null;
  /**
   * Null unless the model must earn its seats.
   */
  seats: SeatTest | null;
}
/**
 * How a model did in the test for the seats of clerk and judge.
 */
export interface SeatTest {
  clerk: boolean;
  clerk_detail: string;
  judge: boolean;
  judge_detail: string;
}
export interface SearchStatus {
  name: string;
  test: Trial | null;
}
export interface ModelRating {
  name: string;
  /**
   * 1 plus the number of players whose whole interval is above this one's.
   */
  rank: number;
  /**
   * Bradley-Terry.
   */
  rating: number;
  low: number;
  high: number;
  elo: number;
  games: number;
  wins: number;
  losses: number;
  ties: number;
  /**
   * About how many more games this player and the next would each need for their intervals to part: 0 if they have, and null if the ratings are equal or there is no next.
   */
  debates_to_separate: number | null;
  /**
   * The share of its calls that failed for good.
   */
  failure_rate: number | null;
  /**
   * Its debates without a result, whoever's call failed.
   */
  failed_debates: number;
}
export interface ModelTest {
  model: string;
}
/**
 * A motion with more than its text, as a table in the file or an object in a request.
 */
export interface Motion {
  text: string;
  /**
   * Yes, no or an option. No model is shown it.
   */
  answer?: string | boolean | null;
  /**
   * The right option, in place of `answer`.
   */
  choice?: string | null;
  options?: string[];
  require?: string[];
  context?: string;
  documents?: string[] | string;
  id?: string;
}
export interface Move {
  action: "gather_evidence" | "clarify_contradiction" | "test_belief" | "compare_readings";
  /**
   * The question or statements to look into.
   */
  subject: string;
  /**
   * Expected information gain, where an untried gap is 1.
   */
  value: number;
}
export interface NewComparison {
  /**
   * In USD, for all of it.
   */
  budget?: number | null;
  /**
   * @maxItems 1000
   */
  documents?: Document[];
  name?: string;
  /**
   * @minItems 1
   * @maxItems 10000
   */
  questions: [Question, ...Question[]];
  /**
   * Ask only so many of them.
   */
  sample?: number | null;
  model?: string | null;
}
export interface Question {
  id: string;
  text: string;
  /**
   * The right verdict, if it is known.
   */
  answer: ("for" | "against" | "chosen" | "none_fits" | "too_close" | "insufficient_evidence") | null;
  /**
   * The text of the right option, if one is.
   */
  choice: string | null;
  options: string[];
  require: string[];
  /**
   * It follows the study's own.
   */
  context: string;
  /**
   * Files or folders that only this question reads.
   */
  documents: string[];
}
export interface NewRun {
  /**
   * PROVIDER:NAME for every seat.
   */
  model?: string | null;
  /**
   * The model for one role.
   */
  roles?: {
    [k: string]: string;
  } | null;
  /**
   * A hard cap on cost in USD. Default: 5.
   */
  budget?: number | null;
  /**
   * A hard cap on requests. Default: 300.
   */
  max_calls?: number | null;
  /**
   * Turns of searching, opening and querying before a model answers.
   */
  lookups?: number | null;
  /**
   * Pairs of the documents' names, as NEW=OLD. The old one stays visible and weighs nothing.
   */
  replaces?: string[] | string | null;
  /**
   * Start from this run's case: its sources, context and standing claims.
   */
  from_run?: string | null;
  /**
   * The user's goals and constraints.
   */
  context?: string | null;
  /**
   * The language that the models write in.
   */
  language?: string | null;
  /**
   * Makes random choices repeatable.
   */
  seed?: number | null;
  format: string;
  question?: string;
  /**
   * For check: a document to audit, in place of a question.
   */
  draft?: Document | null;
  /**
   * @maxItems 1000
   */
  documents?: Document[];
  /**
   * The search service, if /api/setup lists one.
   */
  web?: string | null;
  options?: {
    [k: string]: unknown;
  };
}
export interface NewTournament {
  /**
   * In USD, for all of it.
   */
  budget?: number | null;
  /**
   * @maxItems 1000
   */
  documents?: Document[];
  name?: string;
  /**
   * @minItems 2
   * @maxItems 200
   */
  models: [string, string, ...string[]];
  /**
   * @minItems 1
   * @maxItems 10000
   */
  motions: [string | Motion, ...(string | Motion)[]];
  /**
   * By default, one for each model.
   *
   * @maxItems 200
   */
  jurors?: string[];
  /**
   * By default, every motion.
   */
  motions_per_matchup?: number | null;
  /**
   * Those of a match.
   */
  options?: {
    [k: string]: unknown;
  };
}
/**
 * Something that a reader of the result should know.
 */
export interface Notice {
  type: "notice";
  text: string;
}
export interface PagePicture {
  page: number;
  /**
   * WebP, in base64.
   */
  image: string;
  /**
   * Empty if the quotation's place is not known, as on a scan.
   */
  boxes: Highlight[];
}
/**
 * The result of `panel`.
 */
export interface PanelResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  agreement: Attributed[];
  disagreement: Attributed[];
  not_covered: string[];
  recommendation: Attributed | null;
  options: Option[];
  criteria: Criterion[];
  verdict: ("for" | "against" | "chosen") | ("too_close" | "none_fits" | "insufficient_evidence") | null;
  /**
   * The text of the option that won.
   */
  choice: string | null;
  answer: string;
  /**
   * What must hold or be done for the answer to stand.
   */
  conditions: string[];
  assessments: Assessment[];
  reasons: Reason[];
  /**
   * Evidence that the judge lacked.
   */
  missing: string[];
  next_step: string;
  would_reverse: string;
  conflicts: Conflict[];
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  /**
   * Null until the question is framed.
   */
  kind: ("fact" | "choice") | null;
  /**
   * Another course that the sources put forward. It was not debated.
   */
  offered: string;
  decided_by: ("judge" | "model" | "table" | "evidence_score" | "nobody") | null;
  /**
   * Its evidence was changed or struck after the ruling.
   */
  out_of_date: boolean;
  /**
   * What changed since the previous judgement.
   */
  changes: Rebut_Formats_Decide_Types__Change[];
  /**
   * The pause at which the run waits for a person.
   */
  pending: ("framing" | "openings") | null;
  claims: Claim[];
  steelmen: Steelman[];
  rulings: Ruling[];
  /**
   * The inputs that are nearest to changing the answer.
   */
  flips: Flip[];
  evidence_score: EvidenceScore | null;
  stability: Stability | null;
  experts: Expert[];
  briefs: Brief[];
  /**
   * The id of an expert that gave no usable brief.
   */
  absent: string[];
  split: boolean;
  escalation: Escalation | null;
}
/**
 * A span of a source, as the run read it, between the text around it.
 */
export interface Passage {
  source: string;
  before: string;
  quote: string;
  after: string;
  /**
   * The same text with its tables, if it has any.
   */
  parts: (Prose | Excerpt)[];
  /**
   * The pages of a PDF that it is on, if their pictures can be had.
   */
  pages: number[];
  /**
   * The file has changed since it was quoted.
   */
  is_earlier_version: boolean;
}
export interface Prose {
  kind: "prose";
  before: string;
  quote: string;
  after: string;
}
export interface Phase {
  type: "phase";
  title: string;
}
/**
 * The result of `plan`.
 */
export interface PlanResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  workspace: string;
  /**
   * The one that it carries out, with --from.
   */
  decision: Concluded | null;
  threshold: number;
  rounds: Rebut_Formats_Plan_Types__Round[];
  consensus: boolean;
  plan: PlanStep[];
  open_concerns: Concern[];
  /**
   * Whether the executor began.
   */
  executed: boolean;
  /**
   * The executor declared the task done, and no review disputes it.
   */
  done: boolean;
  /**
   * The roles that hold the task to be done.
   */
  says_done: string[];
  /**
   * The executor's last words.
   */
  account: string;
  /**
   * What the planner and the critics read of the workspace.
   */
  read: ToolUse[];
  steps: ToolUse[];
  reviews: Review[];
  /**
   * By delivered file, figures from nothing that was read or calculated.
   */
  untraced: {
    [k: string]: string[];
  };
  files_changed: Rebut_Tools_Tool__Change[];
  /**
   * The question on which the run stopped.
   */
  pending: Approval | null;
}
export interface Rebut_Formats_Plan_Types__Round {
  plan: PlanStep[];
  /**
   * The planner's answer to each concern of the round before, by id.
   */
  answers: {
    [k: string]: string;
  };
  number: number;
  critiques: Critique[];
  /**
   * The lowest of the critics' scores.
   */
  score: number;
  consensus: boolean;
}
export interface PlanStep {
  number: number;
  text: string;
  /**
   * The tool that the planner expects it to take.
   */
  tool: string | null;
}
export interface ToolUse {
  number: number;
  /**
   * The step of the plan that it was made for.
   */
  step: number | null;
  tool: string;
  arguments: {
    [k: string]: unknown;
  };
  ok: boolean;
  /**
   * The result, or the error.
   */
  output: string;
  changes: Rebut_Tools_Tool__Change[];
  /**
   * The user or a rule did not allow it, so it was never made.
   */
  refused: boolean;
}
/**
 * A file that a tool wrote. Both paths are relative to the workspace.
 */
export interface Rebut_Tools_Tool__Change {
  path: string;
  backup: string | null;
}
/**
 * A critic's check of what was delivered.
 */
export interface Review {
  critic: string;
  /**
   * 1 for the work as first delivered, and 2 after mending.
   */
  number: number;
  finding: string;
  faults: Fault[];
  /**
   * It found no blocking fault.
   */
  accepted: boolean;
}
export interface Problem {
  error: string;
  /**
   * What would mend it, such as `set_key` or `add_reading`.
   */
  remedy: string | null;
  /**
   * With `set_key`: whose key is missing.
   */
  provider: string | null;
}
/**
 * What is being worked on. Not stored.
 */
export interface Progress {
  type: "progress";
  text: string;
  /**
   * How much of it is done, from 0 to 1, if that is known.
   */
  share: number | null;
  /**
   * The seat that is reading, if this tells of one of its tool calls.
   */
  seat: string;
}
export interface Reliability {
  valid: number;
  retried: number;
  failed: number;
}
export interface Reopening {
  /**
   * Facts that you know. Each becomes a source, marked as your statement.
   *
   * @maxItems 20
   */
  facts?: string[];
  /**
   * Objections to claims. Judges are not told whose they are.
   *
   * @maxItems 20
   */
  objections?: Objection[];
  /**
   * More goals and constraints. They override the earlier ones.
   */
  context?: string;
  /**
   * Further options.
   */
  options?: string[];
  /**
   * Further requirements.
   *
   * @maxItems 8
   */
  require?: string[];
  /**
   * All of the goals, weightiest first, in place of the earlier ones.
   *
   * @maxItems 8
   */
  goals?: string[];
  /**
   * One source replaces another, which then weighs nothing.
   */
  replaces?: string[];
  /**
   * PROVIDER:NAME for every seat.
   */
  model?: string | null;
  /**
   * The model for one role.
   */
  roles?: {
    [k: string]: string;
  } | null;
  /**
   * A hard cap on cost in USD. Default: 5.
   */
  budget?: number | null;
  /**
   * A hard cap on requests. Default: 300.
   */
  max_calls?: number | null;
  /**
   * Turns of searching, opening and querying before a model answers.
   */
  lookups?: number | null;
  /**
   * @maxItems 1000
   */
  documents?: Document[];
}
/**
 * The result of `research`.
 */
export interface ResearchResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  goals: string[];
  beliefs: Belief[];
  /**
   * Confirmed ones only.
   */
  contradictions: Contradiction[];
  gaps: Gap[];
  clarity: Clarity;
  moves: Move[];
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  possible_contradictions: Contradiction[];
  /**
   * Editions of one document whose figures differ.
   */
  editions: Editions[];
  frame: Frame | null;
  /**
   * The summed confidence that favours each side.
   */
  weights: {
    [k: string]: number;
  };
  rounds: Rebut_Formats_Research_Types__Round[];
  ended_because: string;
  verdict: Verdict | null;
  stability: Stability | null;
  ledger: Entry[];
}
export interface Rebut_Formats_Research_Types__Round {
  reasoning: string;
  queries: {
    [k: string]: string[];
  };
  /**
   * The subjects of the moves that the queries serve.
   */
  pursuing: string[];
  number: number;
  sources: string[];
  /**
   * Statements that were new to the graph.
   */
  findings: number;
  /**
   * Extracted claims that the clerk failed. They weigh nothing.
   */
  failed_claims: Claim[];
  conflicts: [string, string][];
  gaps_resolved: string[];
  gaps_opened: string[];
  clarity: Clarity;
  /**
   * The expected gain of the best move afterwards.
   */
  next_value: number;
}
export interface Verdict {
  leaning: ("for" | "against") | string | ("mixed" | "unknown");
  answer: Sentence[];
  sections: {
    [k: string]: Sentence[];
  };
  /**
   * The open gaps.
   */
  unknown: string[];
}
export interface Sentence {
  text: string;
  beliefs: string[];
}
/**
 * A run as the store knows it. A format's own fields are added to these.
 */
export interface Result {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
}
export interface Resumption {
  /**
   * PROVIDER:NAME for every seat.
   */
  model?: string | null;
  /**
   * The model for one role.
   */
  roles?: {
    [k: string]: string;
  } | null;
  /**
   * A hard cap on cost in USD. Default: 5.
   */
  budget?: number | null;
  /**
   * A hard cap on requests. Default: 300.
   */
  max_calls?: number | null;
  /**
   * Turns of searching, opening and querying before a model answers.
   */
  lookups?: number | null;
  /**
   * Execute a plan that was only debated.
   */
  approve_plan?: boolean;
  max_steps?: number | null;
  /**
   * Go on as a linked run, making again any call that has changed.
   */
  fork?: boolean;
  /**
   * For a decision that has paused.
   */
  answer?: Interjection | null;
}
export interface RunRef {
  id: string;
}
/**
 * What the operator offers.
 */
export interface Setup {
  formats: FormatOffer[];
  models: string[];
  /**
   * It plays the roles that nobody has cast.
   */
  default_model: string | null;
  /**
   * With your own key for one of these, you may name any of its models.
   */
  providers: string[];
  web: string | null;
  budget: number;
  max_budget: number;
  calls: number;
  max_calls: number;
  max_upload_bytes: number;
}
export interface SetupResult {
  model: ModelStatus;
  /**
   * The configuration file. Null if the model did not work.
   */
  saved_in: string | null;
  /**
   * Roles for which that file names another model.
   */
  other_roles: {
    [k: string]: string;
  };
}
export interface Sides {
  motion: string;
  /**
   * @maxItems 2
   */
  options?: string[];
}
export interface SignInLink {
  /**
   * Open it in a browser on the server's machine.
   */
  url: string;
}
/**
 * The result of `solo`.
 */
export interface SoloResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  options: Option[];
  criteria: Criterion[];
  verdict: ("for" | "against" | "chosen") | ("too_close" | "none_fits" | "insufficient_evidence") | null;
  /**
   * The text of the option that won.
   */
  choice: string | null;
  answer: string;
  /**
   * What must hold or be done for the answer to stand.
   */
  conditions: string[];
  assessments: Assessment[];
  reasons: Reason[];
  /**
   * Evidence that the judge lacked.
   */
  missing: string[];
  next_step: string;
  would_reverse: string;
  conflicts: Conflict[];
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  /**
   * Null until the question is framed.
   */
  kind: ("fact" | "choice") | null;
  /**
   * Another course that the sources put forward. It was not debated.
   */
  offered: string;
  decided_by: ("judge" | "model" | "table" | "evidence_score" | "nobody") | null;
  /**
   * Its evidence was changed or struck after the ruling.
   */
  out_of_date: boolean;
  /**
   * What changed since the previous judgement.
   */
  changes: Rebut_Formats_Decide_Types__Change[];
  /**
   * The pause at which the run waits for a person.
   */
  pending: ("framing" | "openings") | null;
  claims: Claim[];
  steelmen: Steelman[];
  rulings: Ruling[];
  /**
   * The inputs that are nearest to changing the answer.
   */
  flips: Flip[];
  evidence_score: EvidenceScore | null;
  stability: Stability | null;
}
/**
 * The visible part of a reply so far, not yet checked. The last one of a call is `done`. Not stored.
 */
export interface Speaking {
  type: "speaking";
  call: string;
  seat: string;
  text: string;
  done: boolean;
  /**
   * How often the model's server has failed this call, which is sent again.
   */
  retries: number;
}
/**
 * The result of `tournament`.
 */
export interface TournamentResult {
  id: string;
  format: string;
  status: "running" | "complete" | "stopped";
  question: string;
  created_at: string;
  /**
   * The id of the case that it belongs to.
   */
  case: string;
  /**
   * It started from an older state, and is not the case's answer.
   */
  what_if: boolean;
  /**
   * The run that was named when this one was started.
   */
  parent: string | null;
  /**
   * The answer in one sentence.
   */
  summary: string;
  /**
   * Whether it stopped to wait for a person.
   */
  needs_answer: boolean;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  stop_reason: string | null;
  /**
   * The run that this one is a part of.
   */
  study: string | null;
  /**
   * Whether workers play it.
   */
  cluster: boolean;
  /**
   * The sources and claims that a challenger took out.
   */
  struck: string[];
  context: string;
  cast: {
    [k: string]: string;
  };
  sources: Sources;
  notices: string[];
  failures: Failure[];
  health: Health;
  usage: Usage;
  ratings: ModelRating[];
  unrated: Unrated[];
  /**
   * Null unless some motions have known answers.
   */
  truth: Truth | null;
  regularisation: number;
  /**
   * False if a small model sat on a jury.
   */
  fit_for_ranking: boolean;
  /**
   * In schedule order.
   */
  debates: Debated[];
  vendors: {
    [k: string]: string;
  };
  reliability: {
    [k: string]: Reliability;
  };
  analysis: JudgeAnalysis | null;
}
/**
 * A debater none of whose debates has a result.
 */
export interface Unrated {
  name: string;
  failure_rate: number | null;
  failed_debates: number;
}
/**
 * A finished contribution, as the other seats get to see it.
 */
export interface Turn {
  type: "turn";
  phase: string;
  speaker: string;
  side: ("for" | "against") | string | null;
  blocks: (Heading | Text | Items | Claims | Quotes | Table)[];
  /**
   * The seat or role whose calls in this phase it comes from.
   */
  by: string;
}
/**
 * All that a run's page shows, besides its events.
 */
export interface View {
  result: Result;
  memo: (Heading | Text | Items | Claims | Quotes | Table)[];
  contestable: boolean;
  rejudgeable: boolean;
  /**
   * No model argued or ruled, so nothing could weigh an objection.
   */
  keyless: boolean;
  /**
   * Its case has moved on, so going on from it makes a what-if.
   */
  is_older: boolean;
  /**
   * Its case came from folders or files that can be read again.
   */
  has_folders: boolean;
  /**
   * What the format's own memo has before its first heading.
   */
  opening: (Heading | Text | Items | Claims | Quotes | Table)[];
  /**
   * What would let a stopped run go on, as in an error.
   */
  remedy: string | null;
  /**
   * If the budget stopped it, the least that allows its next call.
   */
  needed_budget: number | null;
  /**
   * The notices about models and procedure, which qualify no answer.
   */
  routine_notes: string[];
  /**
   * By claim, so that a reader can try other figures.
   */
  formulas: {
    [k: string]: Formulas;
  };
  links: Link[];
  /**
   * A study's debates or questions.
   */
  planned: number;
  budget: number;
  elo: EloStep[];
  biases: Bias[];
  /**
   * Visitors against juries, in a tournament.
   */
  people: Agreement | null;
  /**
   * The plots of the memo's tables, by their index.
   */
  drawings: {
    [k: string]: Drawing;
  };
  /**
   * A leaderboard's intervals, by model or bias.
   */
  whiskers: {
    [k: string]: Drawing;
  };
  truth_plot: Drawing | null;
}
export interface VisitorBallot {
  /**
   * Known only to the visitor, who needs it for their second vote.
   */
  id: string;
  before: "for" | "against" | "undecided";
  after: ("for" | "against" | "undecided") | null;
}
export interface Vote {
  stance: "for" | "against" | "undecided";
}
