// The result and its uncertainty, which every run's page opens with.
import type { ComponentChildren } from "preact";
import { useRun } from "../live";
import type { DecideResult } from "../types";
import { counted, fileName } from "../words";
import { Card } from "./basics";
import { Blocks, section } from "./Blocks";
import { Strike } from "./Source";

export function Verdict({
  brief,
  tone = "",
  children,
}: {
  brief?: boolean;
  tone?: string | null;
  children?: ComponentChildren;
}) {
  const { result, memo } = useRun();
  if (result.status === "running") return null;
  if (result.status === "stopped")
    return (
      <p class="stopped" role="status">
        <b>Stopped.</b> {result.stop_reason}
      </p>
    );
  return (
    <section class={`card verdict ${tone ?? ""}`}>
      <h2>{result.summary}</h2>
      {!brief && <Blocks blocks={section(memo)} />}
      {children}
      {!brief && result.notices.length > 0 && (
        <details>
          <summary>{counted(result.notices.length, "note")} on this run</summary>
          <ul>
            {result.notices.map((notice) => (
              <li>{notice}</li>
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}

export function Stability() {
  const { result, memo } = useRun<Pick<DecideResult, "stability">>();
  const turning = result.stability?.turning_sources ?? [];
  if (!result.stability) return null;
  return (
    <Card title="Stability">
      <Blocks blocks={section(memo, "Stability")} />
      {turning.length > 0 && (
        <Strike
          name={turning}
          label={`Strike ${turning.length > 1 ? `those ${turning.length}` : fileName(turning[0]!)}`}
        />
      )}
    </Card>
  );
}
