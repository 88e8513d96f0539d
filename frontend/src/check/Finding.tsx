// What was found of one claim or statement, and the passages that show it.
import { Badge } from "../parts/basics";
import { Quotations } from "../parts/Blocks";
import type { Checked } from "../types";
import { capital } from "../words";
import { Working } from "../working/Working";

export const TONES = { refuted: "bad", disputed: "warn", unknown: "unsure", supported: "good" };

const PROBLEMS = {
  quotation: "Quotation not in the sources",
  withdrawn: "Withdrawn figure",
  figure: "Wrong figure or date",
  sum: "Wrong sum",
  contradicted: "Contradicted",
};

/** A draft's statements have the words of its copy with comments. */
export function verdictOf({ label, problem, start }: Checked) {
  if (start === null) return capital(label);
  if (problem) return PROBLEMS[problem];
  return label === "supported" ? "Confirmed" : "Not confirmed";
}

/** `beside` says that the statement itself stands next to it, in the draft. */
export function Finding({ checked, beside }: { checked: Checked; beside?: boolean }) {
  const { id, claim, label, evidence, nearest, reason, location, calculation } = checked;
  const groups = Object.entries({
    "Against it": evidence.filter(({ bearing }) => bearing === "refutes"),
    "For it": evidence.filter(({ bearing }) => bearing === "supports"),
    "The nearest passage": nearest,
  }).filter(([, quoted]) => quoted.length);
  return (
    <div class={`claim checked ${TONES[label]}`} id={`finding-${id}`} tabIndex={-1}>
      <div class="tags">
        <b>{id}</b>
        <Badge word={verdictOf(checked)} tone={TONES[label]} />
        {!beside && location && <small>{location}</small>}
      </div>
      {!beside && <p class="point">{claim}</p>}
      {reason && <p>{reason}</p>}
      {calculation && <Working {...{ calculation, evidence }} />}
      {groups.map(([title, quoted]) => (
        <div class="quotes">
          {label !== "supported" && <small>{title}</small>}
          <Quotations evidence={quoted} />
        </div>
      ))}
    </div>
  );
}
