// The views that any format has.
import { useRun } from "../live";
import { Blocks } from "./Blocks";
import { Transcript } from "./Transcript";
import { Verdict } from "./Verdict";

export function Memo() {
  const { memo, result } = useRun();
  return (
    <article class="card memo">
      {result.summary && <h2 class="headline">{result.summary}</h2>}
      <Blocks blocks={memo} />
    </article>
  );
}

/** The format's own part of the memo. The sources, notes and cost have their places on the page. */
export function AnyFormat() {
  const { result } = useRun();
  return (
    <>
      <Verdict brief />
      {result.memo.length > 0 && (
        <article class="card memo">
          <Blocks blocks={result.memo} />
        </article>
      )}
      {result.status !== "complete" && <Transcript />}
    </>
  );
}

/** A ruling is often in no turn, so the transcript ends with the result. */
export const Turns = () => (
  <>
    <Transcript />
    <Verdict />
  </>
);
