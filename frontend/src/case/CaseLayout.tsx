// An answer with the rest of its case: follow-ups, the ways to reopen it, the documents and the history.
import { isSite } from "../api";
import { DECISIONS, WaysToReopen } from "../decision/Reopen";
import { useRun } from "../live";
import { Card, type Parent } from "../parts/basics";
import { KINDS } from "../start/Kinds";
import { CaseDocuments } from "./CaseDocuments";
import { ChangedFiles, useFolderChanges } from "./ChangedFiles";
import { FollowUps } from "./FollowUps";
import { History } from "./History";
import { Proposals } from "./Proposals";

/** A decision has these beside it. Other formats need the whole width, and have them below. */
export function CaseLayout({ children }: Parent) {
  const { result } = useRun();
  const changes = useFolderChanges();
  const isComplete = result.status === "complete";
  const isBeside = isComplete && DECISIONS.includes(result.format);
  return (
    <div class={`desk ${isBeside ? "" : "stacked"}`}>
      <div>
        <ChangedFiles changes={changes} />
        <Proposals />
        {children}
      </div>
      <div>
        <FollowUps />
        <WaysToReopen />
        {!result.needs_answer && <CaseDocuments changes={changes} />}
        <History />
        {!isSite && isComplete && <Onward from={result.case} />}
      </div>
    </div>
  );
}

const Onward = ({ from }: { from: string }) => (
  <Card title="Go on from here">
    <div class="formats">
      {["decide", "panel", "research", "plan"].map((format) => (
        <a href={`#/start/${from}/${format}`}>
          <b>{KINDS[format]!.title}</b>
        </a>
      ))}
    </div>
    <small>Each starts with these documents and the claims that stand, so nothing is uploaded again.</small>
  </Card>
);
