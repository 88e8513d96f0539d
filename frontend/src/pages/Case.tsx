// The one page of a case. By the case's id it shows the current answer, and by a run's id the answer of that run.
import type { FunctionComponent } from "preact";
import { isSite } from "../api";
import { Details } from "../case/Details";
import { Desk } from "../case/Desk";
import { Questions, Superseded, Unfinished } from "../case/Standing";
import { hasCase, useCase } from "../case/useCase";
import { DECISIONS } from "../decision/Reopen";
import { useTitle } from "../hooks";
import { useRun } from "../live";
import { RunActions } from "../parts/Actions";
import { Badge, Status, Waiting } from "../parts/basics";
import { RunScope } from "../parts/RunScope";
import type { CaseView } from "../types";
import { isBlind, matchesIn, useSeen } from "../visitor";
import { capital, when } from "../words";
import { Hearing } from "./Hearing";
import { tabsOf } from "./tabs";

const REFRESH = 5_000;

type Props = { id: string; tab?: string };

export function CasePage({ id, tab }: Props) {
  const within = useCase(id, REFRESH);
  if (!within.value) return <Waiting error={within.error} />;
  const shown = runToShow(within.value);
  if (isBlind(shown)) return <Hearing id={shown} />;
  return (
    <RunScope key={shown} id={shown} within={within}>
      <Page address={`#/cases/${id}`} tab={tab} />
    </RunScope>
  );
}

export const RunPage = ({ id, tab }: Props) => (
  <RunScope id={id} within={useCase(id, REFRESH)}>
    <Page address={`#/runs/${id}`} tab={tab} />
  </RunScope>
);

/** A decision that is under way, or that waits for the user, comes before the answer that it will replace. */
function runToShow({ history, current }: CaseView) {
  const last = history.findLast((step) => DECISIONS.includes(step.format) && !step.what_if);
  return last && (last.status === "running" || last.needs_answer) ? last.id : current.id;
}

function Page({ address, tab }: { address: string; tab?: string }) {
  const { result, events } = useRun();
  useTitle(result.question);
  useSeen(matchesIn([result]));
  const hasTurns = events.some((event) => event.type === "turn");
  const tabs: Record<string, FunctionComponent> = { ...tabsOf(result.format, hasTurns), calls: Details };
  const first = Object.keys(tabs)[0]!;
  const current = tab && Object.hasOwn(tabs, tab) ? tab : first;
  const Shown = tabs[current]!;
  return (
    <>
      <Questions />
      <Head />
      <Superseded />
      <Unfinished />
      <nav class="tabs" aria-label="Views">
        {Object.keys(tabs).map((name) => (
          <a href={`${address}/${name}`} aria-current={name === current ? "page" : undefined}>
            {name === "calls" ? "Details" : capital(name)}
          </a>
        ))}
      </nav>
      {current === first && hasCase(result) ? (
        <Desk>
          <Shown />
        </Desk>
      ) : (
        <Shown />
      )}
    </>
  );
}

function Head() {
  const { result, links } = useRun();
  const isCase = hasCase(result);
  // A case's history leads to its other runs.
  const outward = isCase ? links.filter(({ id }) => id === result.study) : links;
  return (
    <div class={`head ${isCase ? "asks" : ""}`}>
      <div>
        <h1>{result.question}</h1>
        <div class="tags">
          {!isCase && <Badge word={result.format} />}
          {result.status !== "complete" && <Status run={result} />}
          <small>{when(result.created_at)}</small>
        </div>
        {outward.length > 0 && (
          <nav class="links" aria-label="Linked runs">
            {outward.map(({ id, label }) => (
              <a href={`#/runs/${id}`}>{label}</a>
            ))}
          </nav>
        )}
      </div>
      {!isSite && <RunActions />}
    </div>
  );
}
