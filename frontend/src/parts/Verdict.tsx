// The result and its uncertainty, which every run's page opens with.
import type { ComponentChildren } from "preact";
import { useRun } from "../live";
import { Strike } from "../source/Source";
import type { DecideResult, Result } from "../types";
import { sourceName } from "../words";
import { Blocks, section } from "./Blocks";
import { Caveats } from "./Caveats";
import { Linked } from "./Linked";

const LONG = 240; // Characters. A summary of more, such as the answer to a follow-up, is set as a paragraph.

export function Verdict({
  brief,
  tone = "",
  children,
}: {
  brief?: boolean;
  tone?: string | null;
  children?: ComponentChildren;
}) {
  const { result, opening, routine_notes, keyless } = useRun<Result & { choice?: string | null }>();
  // Until the end, a file that no model was shown may yet be.
  const unseen = result.status === "complete" ? result.sources.unseen : [];
  const notices = result.notices.filter((notice) => !routine_notes.includes(notice));
  const caveats = <Caveats sources={{ ...result.sources, unseen }} notices={notices} />;
  if (result.status === "running") return caveats;
  if (result.status === "stopped")
    return (
      <div class="stack">
        <p class="stopped" role="status">
          <b>{result.needs_answer ? "It needs your answer." : "Stopped."}</b> <Linked text={result.stop_reason ?? ""} />
        </p>
        {caveats}
      </div>
    );
  return (
    <section class={`card verdict ${tone ?? ""}`}>
      <Headline summary={result.summary} choice={result.choice ?? ""} />
      {!brief && <Blocks blocks={opening} />}
      {children}
      {keyless && <small>No model argued or ruled. The Details tab says what sorted the evidence.</small>}
      {caveats}
    </section>
  );
}

/** The answer is set large, and whatever follows its first colon or full stop is set small. */
function Headline({ summary, choice }: { summary: string; choice: string }) {
  if (summary.length > LONG) return <h2 class="long">{summary}</h2>;
  const from = choice && summary.startsWith(choice) ? choice.length : 0; // An option may have either mark in it.
  const end = summary.slice(from).search(/(?<=:) |(?<=\p{Ll}{3}\.) (?=\p{Lu})/u);
  if (end < 0) return <h2>{summary}</h2>;
  const lead = summary.slice(0, from + end).replace(/:$/, "");
  return (
    <h2>
      {lead}
      <span class="unseen">{summary.slice(lead.length, from + end)}</span>
      <span class="rest">{summary.slice(from + end)}</span>
    </h2>
  );
}

export function Stability() {
  const { result, memo } = useRun<DecideResult>();
  const turning = result.stability?.turning_sources ?? [];
  if (!result.stability) return null;
  return (
    <details class="card folded">
      <summary>How firm is this answer?</summary>
      <Blocks blocks={section(memo, "Stability")} />
      {turning.length > 0 && (
        <Strike
          name={turning}
          label={`Strike ${turning.length > 1 ? `those ${turning.length}` : sourceName(result.sources, turning[0]!)}`}
        />
      )}
    </details>
  );
}
