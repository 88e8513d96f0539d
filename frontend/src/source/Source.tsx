// A claim's passages, highlighted on their page or in the text that the run read, with the means to strike them.
import { useState } from "preact/hooks";
import { goToRun } from "../address";
import { getPassage, isSite, send } from "../api";
import { useLoad } from "../hooks";
import { useRun } from "../live";
import { ActionButton, Problem } from "../parts/basics";
import type { Evidence, Input } from "../types";
import { SourceLink } from "./SourceLink";
import { SourcePage } from "./SourcePage";
import { SourceText } from "./SourceText";

export interface Cited {
  evidence: Evidence[];
  claim?: { id: string; text: string };
  /** The input of a calculation that is looked up. */
  input?: Input;
}

export function Source({ evidence, claim, input }: Cited) {
  return (
    <>
      {claim && (
        <div class="row">
          <p>
            <b>{claim.id}.</b> {claim.text}
          </p>
          <Strike name={claim.id} label={`Strike ${claim.id}`} />
        </div>
      )}
      {evidence.map((quoted) => (
        <InContext evidence={quoted} input={input} />
      ))}
    </>
  );
}

function InContext({ evidence, input }: { evidence: Evidence; input?: Input }) {
  const { result } = useRun();
  const { value: passage, error } = useLoad(() => getPassage(result.id, evidence), [evidence]);
  const [choseText, setAsText] = useState<boolean>();
  // A page marks a whole row, and the table as it was read marks the one cell.
  const isInTable = passage?.parts?.some((part) => "rows" in part && part.rows.some((row) => row.quoted));
  const asText = choseText ?? !!(input && isInTable);
  const pages = passage?.pages ?? [];
  return (
    <section>
      <div class="row">
        <h3>
          <SourceLink source={evidence.source} />, {evidence.location}
        </h3>
        <div class="actions">
          {pages.length > 0 && (
            <button onClick={() => setAsText(!asText)}>{asText ? "Show the page" : "Show the text as read"}</button>
          )}
          <Strike name={passage?.source ?? evidence.source} label="Strike this source" />
        </div>
      </div>
      {passage?.is_earlier_version && <p class="clerk">This is an earlier version. The file has changed since.</p>}
      {pages.length && !asText ? (
        pages.map((page) => <SourcePage evidence={evidence} page={page} />)
      ) : (
        <SourceText passage={passage} evidence={evidence} input={input} />
      )}
      <Problem error={error} />
    </section>
  );
}

export function Strike({ name, label }: { name: string | string[]; label: string }) {
  const { result, contestable } = useRun();
  if (isSite || !contestable) return null;
  return (
    <ActionButton
      action={() => send(`runs/${result.id}/contest`, { strike: [name].flat() }).then(goToRun)}
      title="Leaves it out of the case, and marks whatever rests on it. No model is called."
    >
      {label}
    </ActionButton>
  );
}
