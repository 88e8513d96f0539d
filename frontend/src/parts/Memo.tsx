// The views that any format has.
import { useRun } from "../live";
import type { Parent } from "./basics";
import { Blocks } from "./Blocks";
import { Transcript } from "./Transcript";
import { Verdict } from "./Verdict";

export function Memo({ headline = true }: Parent<{ headline?: boolean }>) {
  const { memo, result } = useRun();
  return (
    <article class="card memo">
      {headline && result.summary && <h2 class="headline">{result.summary}</h2>}
      <Blocks blocks={memo} />
    </article>
  );
}

export function AnyFormat() {
  const { result } = useRun();
  return (
    <>
      <Verdict brief />
      {(result.status === "complete" || result.memo.length > 0) && <Memo headline={false} />}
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
