// The one page of a case. By the case's id it shows the current answer, and by a run's id the answer of that run.
import type { FunctionComponent } from "preact";
import { isSite } from "../api";
import { CaseLayout } from "../case/CaseLayout";
import { Details } from "../case/Details";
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

type Props = { id: string; tab?: string };

export function CasePage({ id, tab }: Props) {
  const within = useCase(id);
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
  <RunScope id={id} within={useCase(id)}>
    <Page address={`#/runs/${id}`} tab={tab} />
  </RunScope>
);

/** A decision that is under way, or that waits for the user, comes before the answer that it will replace. */
function runToShow({ history, current }: CaseView) {
  const last = history.findLast((step) => DECISIONS.includes(step.format) && !step.what_if);
  return last && (last.status === "running" || last.needs_answer) ? last.id : current.id;
}

function Page({ address, tab }: { address: string; tab?: string }) {
  const { result, events, keyless } = useRun();
  useTitle(result.question);
  useSeen(matchesIn([result]));
  const hasTurns = events.some((event) => event.type === "turn");
  const tabs: Record<string, FunctionComponent> = { ...tabsOf(result.format, hasTurns), calls: Details };
  const first = Object.keys(tabs)[0]!;
  const current = tab && Object.hasOwn(tabs, tab) ? tab : first;
  const labels: Record<string, string> = { calls: "Details", debate: keyless ? "Evidence" : "Debate" };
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
            {labels[name] ?? capital(name)}
          </a>
        ))}
      </nav>
      {current === first && hasCase(result) ? (
        <CaseLayout>
          <Shown />
        </CaseLayout>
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
