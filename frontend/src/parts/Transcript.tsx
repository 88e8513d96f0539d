// The turns, phase by phase, with the two sides beside each other.
import { useRun } from "../live";
import type { Option, Speaking, StoredEvent, Turn } from "../types";
import { capital } from "../words";
import { Blocks } from "./Blocks";
import { Spoken } from "./Spoken";

const SIDE_OF_SEAT: Record<string, string> = { bull: "for", for: "for", bear: "against", against: "against" };
const SPEAKERS_SHOWN = 12;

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
  const { speaking, progress, result } = useRun();
  if (result.status !== "running") return null;
  return (
    <>
      <div class="turns">
        {speaking.slice(0, SPEAKERS_SHOWN).map((each) => (
          <Speaker key={each.call} speaking={each} />
        ))}
      </div>
      <p class="working" role="status">
        {progress || "Working"}
      </p>
    </>
  );
}

function Speaker({ speaking: { seat, text } }: { speaking: Speaking }) {
  const { options } = useRun<{ options?: Option[] }>().result;
  const own = seat.replace(/^advocate-/, "");
  const side = SIDE_OF_SEAT[own] ?? (own === seat ? "" : own.toUpperCase());
  return (
    <article class={`speaking ${side}`}>
      <header>
        <h3>{(own !== seat && options?.find(({ id }) => id === side)?.text) || capital(seat)}</h3>
        <small>not yet checked</small>
      </header>
      <p class="prose">{text || "…"}</p>
    </article>
  );
}
