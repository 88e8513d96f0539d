// What a plan's executor did: its files and its tool calls.
import { save } from "../api";
import { useRun } from "../live";
import { Badge, Card } from "../parts/basics";
import { RawCall } from "../parts/Transcript";
import type { PlanResult, ToolUse, Turn } from "../types";
import { fileName } from "../words";

/** The critics' last word on what was delivered, and any figure in it that code could not trace. */
export function Reviews() {
  const { reviews, untraced } = useRun<PlanResult>().result;
  return (
    <>
      {reviews
        .filter((review) => review.number === reviews.at(-1)!.number)
        .map(({ critic, accepted, finding }) => (
          <p class="prose">
            <strong>
              The {critic} {accepted ? "accepts" : "disputes"} it:{" "}
            </strong>
            {finding}
          </p>
        ))}
      {Object.entries(untraced).map(
        ([path, figures]) =>
          figures.length > 0 && (
            <p class="clerk">
              In {path}, these figures come from nothing that was read or calculated: {figures.join("; ")}.
            </p>
          ),
      )}
    </>
  );
}

/** Each file as the plan last wrote it. */
export function WrittenFiles() {
  const { steps } = useRun<PlanResult>().result;
  const written = new Map(steps.flatMap((use) => use.changes.map(({ path }) => [path, use.arguments.content])));
  return (
    <>
      {[...written].map(([path, content]) => (
        <div class="stack">
          <div class="row">
            <h3>{path}</h3>
            {typeof content === "string" && (
              <button onClick={() => save(new Blob([content]), fileName(path))}>Save {fileName(path)}</button>
            )}
          </div>
          {typeof content === "string" && <pre tabIndex={0}>{content}</pre>}
        </div>
      ))}
    </>
  );
}

export const Arguments = ({ values }: { values: Record<string, unknown> }) => (
  <>
    {Object.entries(values).map(([name, value]) => (
      <div>
        <h4>{name}</h4>
        <pre tabIndex={0}>{typeof value === "string" ? value : JSON.stringify(value)}</pre>
      </div>
    ))}
  </>
);

export function ToolCalls() {
  const { result, events } = useRun<PlanResult>();
  const turnOf = (use: ToolUse) =>
    events.find((event): event is Turn => event.type === "turn" && event.speaker === `Executor, call ${use.number}`);
  return result.steps.length ? (
    <Card title="Tool calls">
      {result.steps.map((use) => (
        <ToolCall use={use} turn={turnOf(use)} />
      ))}
    </Card>
  ) : null;
}

const ToolCall = ({ use, turn }: { use: ToolUse; turn?: Turn }) => (
  <details class="call">
    <summary>
      <code>
        {use.number}. {use.tool}
      </code>{" "}
      <Badge word={use.ok ? "worked" : use.refused ? "refused" : "failed"} />
      <small>
        {use.step && `Step ${use.step} · `}
        {use.output.slice(0, 120)}
      </small>
    </summary>
    <Arguments values={{ ...use.arguments, [use.ok || use.refused ? "result" : "error"]: use.output }} />
    {turn && <RawCall turn={turn} />}
  </details>
);
