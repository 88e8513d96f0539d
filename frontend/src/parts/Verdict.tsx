// The result and its uncertainty, which every run's page opens with.
import type { ComponentChildren } from "preact";
import { useRun } from "../live";
import type { DecideResult } from "../types";
import { sourceName } from "../words";
import { Card } from "./basics";
import { Blocks, section } from "./Blocks";
import { Caveats } from "./Caveats";
import { Linked } from "./Linked";
import { Strike } from "./Source";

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
  const { result, opening } = useRun();
  // Until the end, a file that no model was shown may yet be.
  const unseen = result.status === "complete" ? result.sources.unseen : [];
  const caveats = <Caveats sources={{ ...result.sources, unseen }} notices={result.notices} />;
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
      <h2 class={result.summary.length > LONG ? "long" : undefined}>{result.summary}</h2>
      {!brief && <Blocks blocks={opening} />}
      {children}
      {caveats}
    </section>
  );
}

export function Stability() {
  const { result, memo } = useRun<DecideResult>();
  const turning = result.stability?.turning_sources ?? [];
  if (!result.stability) return null;
  return (
    <Card title="Stability">
      <Blocks blocks={section(memo, "Stability")} />
      {turning.length > 0 && (
        <Strike
          name={turning}
          label={`Strike ${turning.length > 1 ? `those ${turning.length}` : sourceName(result.sources, turning[0]!)}`}
        />
      )}
    </Card>
  );
}
