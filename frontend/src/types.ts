// The parts of the API's replies that every page may read. Each format's own fields are beside its page.

export type Side = "for" | "against";
export type Status = "running" | "complete" | "stopped";

export interface Evidence {
  source: string;
  quote: string;
  location: string;
  start: number;
  end: number;
}

export interface Claim {
  id: string;
  side: Side | null;
  text: string;
  status: "supported" | "contradicted" | "unsupported" | "unverified";
  evidence: Evidence[];
  note: string;
  reasoning: string;
  attacks: string | null;
  defends: string | null;
  revision: string | null;
  struck: boolean;
}

export interface Interval {
  label: string;
  value: number;
  low: number;
  high: number;
}
export interface Scatter {
  x_label: string;
  y_label: string;
  points: [number, Interval][];
}

export interface Table {
  type: "table";
  columns: string[];
  rows: string[][];
  plot: { rows: Interval[]; reference: number } | null;
  scatter: Scatter | null;
  shades: (number | null)[][] | null;
}

export type Block =
  | { type: "heading"; text: string }
  | { type: "text"; text: string; label: string }
  | { type: "items"; items: string[] }
  | { type: "claims"; claims: Claim[] }
  | { type: "quotes"; label: string; evidence: Evidence[] }
  | Table;

export interface Turn {
  type: "turn";
  phase: string;
  speaker: string;
  side: Side | null;
  blocks: Block[];
  by: string;
}
export interface Speaking {
  type: "speaking";
  call: string;
  seat: string;
  text: string;
  done: boolean;
}
export type StoredEvent = { type: "phase"; title: string } | Turn | { type: "notice"; text: string };
export type RunEvent = StoredEvent | Speaking | { type: "progress"; text: string } | { type: "end" };

export interface RunSummary {
  id: string;
  format: string;
  status: Status;
  question: string;
  created_at: string;
  parent: string | null;
  summary: string;
}

export interface Usage {
  calls: number;
  cost_usd: number | null;
  priced_cost_usd: number;
}

export interface Result extends RunSummary {
  stop_reason: string | null;
  study: string | null;
  struck: string[];
  cast: Record<string, string>;
  notices: string[];
  usage: Usage;
  health: { valid: number; retried: number; failed: number };
}

export interface View<R = unknown> {
  result: Result & R;
  memo: Block[];
  contestable: boolean;
  rejudgeable: boolean;
  elo: { debate: string; ratings: Record<string, number> }[];
}

export interface Call {
  call: string;
  seat: string;
  model: string;
  state: string;
  request: { messages?: { role: string; content: string }[] };
  reply: string;
  reasoning: string;
  error: string;
  input_tokens: number;
  output_tokens: number;
  cost_usd: number | null;
  started_at: number;
  finished_at: number | null;
}

export interface Passage {
  source: string;
  before: string;
  quote: string;
  after: string;
}

export interface OptionOffer {
  name: string;
  description: string;
  kind: "integer" | "number" | "switch" | "choice" | "text" | "lines";
  default: unknown;
  choices: unknown[];
}

export interface FormatOffer {
  name: string;
  about: string;
  noun: string;
  roles: string[];
  options: OptionOffer[];
}

export interface Setup {
  formats: FormatOffer[];
  models: string[];
  default_model: string | null;
  providers: string[];
  web: string | null;
  budget: number;
  max_budget: number;
  max_upload_bytes: number;
}

export interface Estimate {
  usage: Usage;
  notices: string[];
  sources: { skipped: { source: string; reason: string }[] };
}
export interface Upload {
  name: string;
  base64: string;
}
