// Requests to models, exactly as they were sent and answered.
import { useState } from "preact/hooks";
import { getCalls } from "../api";
import { useLoad } from "../hooks";
import { useRun } from "../live";
import type { Call, Turn } from "../types";
import { counted, money } from "../words";
import { Badge, Problem } from "./basics";

type Message = { role: string; content: string };

const isWithheld = ({ request }: Call) => (request.messages as Message[] | undefined)?.length === 0;

const slug = (title: string) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "");

/** With a turn: its speaker's calls in that phase, and then the rest of the phase's. */
export function Calls({ turn }: { turn?: Turn }) {
  const { result } = useRun();
  const { value: all, error } = useLoad(() => getCalls(result.id), [result.id, result.usage.calls, result.status]);
  if (!all) return <Problem error={error} />;
  const calls = all.filter((call) => !turn || call.call.split("/")[1] === slug(turn.phase));
  const own = calls.filter((call) => !turn?.by || call.seat === turn.by || call.seat.startsWith(`${turn.by}-`));
  const others = calls.filter((call) => !own.includes(call));
  return (
    <>
      {all.some(isWithheld) && <p class="soft">This site was published without its prompts and raw replies.</p>}
      {own.map((call) => (
        <CallDetails call={call} opened={!!turn && own.length === 1} />
      ))}
      {!own.length && (
        <p class="soft">
          No model was called for this here
          {result.parent && `. Run ${result.parent} has the calls that this one reused`}.
        </p>
      )}
      {others.length > 0 && <h3>Other calls in this phase</h3>}
      {others.map((call) => (
        <CallDetails call={call} />
      ))}
    </>
  );
}

function CallDetails({ call, opened = false }: { call: Call; opened?: boolean }) {
  const [open, setOpen] = useState(opened);
  const sent = (call.request.messages as Message[] | undefined) ?? [
    { role: "request", content: JSON.stringify(call.request) },
  ];
  const parts = [
    ["error", call.error],
    ["reply", call.reply],
    ["reasoning, which no other seat saw", call.reasoning],
    ...sent.map(({ role, content }) => [`prompt: ${role}`, content]),
  ];
  const answered = call.state === "valid" || call.input_tokens > 0;
  const cost = call.cost_usd && !answered ? `perhaps up to ${money(call.cost_usd)}` : money(call.cost_usd);
  const seconds = call.finished_at ? ` · ${(call.finished_at - call.started_at).toFixed(1)} s` : "";
  return (
    <details class="call" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{call.call}</code> <Badge word={call.state} />
        <small>
          {call.model} · {counted(call.input_tokens, "token")} in, {call.output_tokens} out · {cost}
          {seconds}
        </small>
      </summary>
      {open &&
        parts.map(
          ([name, text]) =>
            text && (
              <>
                <h4>{name}</h4>
                <pre tabIndex={0}>{text}</pre>
              </>
            ),
        )}
    </details>
  );
}
