// The turns, phase by phase, with the two sides beside each other.
import { activity, useRun } from "../live";
import type { Expert, Option, Speaking, StoredEvent, Turn } from "../types";
import { capital } from "../words";
import { Card } from "./basics";
import { Blocks } from "./Blocks";
import { Spoken } from "./Spoken";

const SIDE_OF_SEAT: Record<string, string> = { bull: "for", for: "for", bear: "against", against: "against" };
const [SPEAKERS_SHOWN, READINGS_SHOWN] = [12, 3];

export function phases(events: StoredEvent[]): { title: string; turns: Turn[] }[] {
  const found = new Map<string, Turn[]>();
  for (const event of events) {
    if (event.type === "phase") found.set(event.title, found.get(event.title) ?? []);
    if (event.type === "turn") found.set(event.phase, [...(found.get(event.phase) ?? []), event]);
  }
  return [...found].map(([title, turns]) => ({ title, turns }));
}

export function Transcript() {
  const { events, result } = useRun();
  const all = phases(events);
  const shown = all.filter((phase, n) => phase.turns.length || (result.status === "running" && n === all.length - 1));
  return (
    <>
      {shown.map((phase, n) => (
        <section class="phase" key={phase.title}>
          <h2>
            <span class="number">{n + 1}</span>
            {phase.title}
          </h2>
          <div class="turns">
            {phase.turns.map((turn) => (
              <TurnCard turn={turn} />
            ))}
          </div>
        </section>
      ))}
      <Speakers />
    </>
  );
}

export function TurnCard({ turn }: { turn: Turn }) {
  const [first, ...rest] = turn.blocks;
  const speech = useRun().result.format === "match" && first?.type === "text" && first.text;
  return (
    <article class={`turn ${turn.side ?? ""}`}>
      <header>
        <h3>{turn.speaker}</h3>
        <RawCall turn={turn} />
      </header>
      {speech && <Spoken text={speech} />}
      <Blocks blocks={speech ? rest : turn.blocks} />
    </article>
  );
}

export function RawCall({ turn }: { turn: Turn }) {
  const { showCalls } = useRun();
  return (
    <button class="quiet" onClick={() => showCalls(turn)}>
      Raw call
    </button>
  );
}

/** Replies that are still arriving. The clerk has not seen them. */
export function Speakers() {
  const run = useRun();
  const { speaking, result } = run;
  if (result.status !== "running") return null;
  return (
    <>
      <div class="turns">
        {speaking.slice(0, SPEAKERS_SHOWN).map((reply) => (
          <Speaker key={reply.call} speaking={reply} />
        ))}
      </div>
      <p class="working" role="status">
        {activity(run)}
      </p>
    </>
  );
}

/** A seat's title and side, as its turns will have them. */
function useSeat(seat: string) {
  const { options, experts } = useRun<{ options?: Option[]; experts?: Expert[] }>().result;
  const own = seat.replace(/^advocate-/, "");
  const side = SIDE_OF_SEAT[own] ?? (own === seat ? "" : own.toUpperCase());
  const option = options?.find(({ id }) => id === side)?.text;
  const title = own !== seat ? "Advocate" : (experts?.find(({ id }) => id === seat)?.title ?? capital(seat));
  return { side, title: option ? `${title} (${option})` : title };
}

function Speaker({ speaking: { seat, text } }: { speaking: Speaking }) {
  const { side, title } = useSeat(seat);
  return (
    <article class={`speaking ${side}`}>
      <header>
        <h3>{title}</h3>
        <small>not yet checked</small>
      </header>
      <p class="prose">{text || "…"}</p>
    </article>
  );
}

/** The last few things that each seat has searched for, opened or worked out. */
export function Readings() {
  const { readings, result } = useRun();
  if (result.status !== "running" || !Object.keys(readings).length) return null;
  return (
    <Card title="What they are reading">
      <div class="sides readings">
        {Object.entries(readings).map(([seat, lines]) => (
          <Reader key={seat} seat={seat} lines={lines.slice(-READINGS_SHOWN)} />
        ))}
      </div>
    </Card>
  );
}

function Reader({ seat, lines }: { seat: string; lines: string[] }) {
  const { side, title } = useSeat(seat);
  return (
    <div class={`claim ${side}`}>
      <h3 class="toned">{title}</h3>
      {lines.map((line) => (
        <small>{line.charAt(0).toUpperCase() + line.slice(1)}</small>
      ))}
    </div>
  );
}
