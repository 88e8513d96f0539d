// A panel: its answer, where the experts agree and differ, and each expert's brief.
import { Points } from "../decision/Answer";
import { Figured } from "../decision/Figured";
import { Footing } from "../decision/Reasons";
import { useRun } from "../live";
import { Card } from "../parts/basics";
import { ClaimCard } from "../parts/ClaimCard";
import { Verdict } from "../parts/Verdict";
import type { Attributed, Brief, PanelResult } from "../types";
import { capital, counted } from "../words";
import { Decide } from "./Decide";

export function Panel() {
  const { status, options, escalation, recommendation, summary } = useRun<PanelResult>().result;
  if (status !== "complete" || (options.length && !escalation))
    return (
      <Decide>
        <Experts />
      </Decide>
    );
  // There was no choice to make, or the panel's own ruling gave way to that of a full debate.
  return (
    <>
      <Verdict brief>
        {escalation ? (
          <a href={`#/runs/${escalation.id}`}>See the reasons that the full debate gave</a>
        ) : (
          recommendation && <Point point={recommendation} said={recommendation.text === summary} />
        )}
      </Verdict>
      <Experts />
    </>
  );
}

function Experts() {
  const { agreement, disagreement, not_covered, briefs, experts, absent } = useRun<PanelResult>().result;
  const groups = Object.entries({ "Where they agree": agreement, "Where they disagree": disagreement });
  return (
    <Card title="The experts">
      {experts
        .filter(({ id }) => absent.includes(id))
        .map(({ title }) => (
          <p class="stopped">The {title} gave no usable brief, so that view is missing.</p>
        ))}
      {groups.map(
        ([title, points]) =>
          points.length > 0 && (
            <div class="stack">
              <h3>{title}</h3>
              <ul>
                {points.map((point) => (
                  <li>
                    <Point point={point} />
                  </li>
                ))}
              </ul>
            </div>
          ),
      )}
      <Points title="What nobody covered" texts={not_covered} />
      <div class="sides">
        {briefs.map((brief) => (
          <Expert brief={brief} />
        ))}
      </div>
    </Card>
  );
}

/** If its words were `said` in the headline, only its grounds are shown. */
function Point({ point, said }: { point: Attributed; said?: boolean }) {
  const titles = useRun<PanelResult>().result.experts.flatMap(({ id, title }) =>
    point.experts.includes(id) ? title : [],
  );
  return (
    <p>
      {!said && <Figured text={point.text} cited={point.claims} />} <small>{titles.join(", ")}</small>
      <Footing text={point.text} ids={point.claims} />
    </p>
  );
}

function Expert({ brief }: { brief: Brief }) {
  const { options } = useRun<PanelResult>().result;
  const stance = options.find(({ id }) => id === brief.stance)?.text ?? capital(brief.stance ?? "");
  return (
    <article class={`turn ${brief.stance ?? ""}`}>
      <h3>{brief.title}</h3>
      {stance && <b>{stance}</b>}
      <p>
        <Figured text={brief.position} cited={brief.claims.map(({ id }) => id)} />
      </p>
      <small>
        {brief.confidence !== null && `Confidence ${brief.confidence} of 100. `}
        {brief.confidence_reason}
      </small>
      <details>
        <summary>{counted(brief.claims.length, "claim")} and blind spots</summary>
        {brief.claims.map((claim) => (
          <ClaimCard claim={claim} />
        ))}
        <p class="soft">Blind spots: {brief.blind_spots.join(" ")}</p>
      </details>
    </article>
  );
}
