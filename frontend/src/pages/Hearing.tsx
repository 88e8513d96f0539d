// A debate as a visitor hears it between their two votes: the speeches, with no model's name and no word from the jury.
import { useEffect, useState } from "preact/hooks";
import { get, send } from "../api";
import { Stances } from "../arena/Stances";
import { useLoad, useTitle } from "../hooks";
import { Card, Problem, Waiting } from "../parts/basics";
import { Form } from "../parts/forms";
import type { Heard, Hearing as Proceedings, VisitorBallot } from "../types";
import { ballotIn, hasMet, isBlind, remember } from "../visitor";

const REFRESH = 800;

export function Hearing({ id }: { id: string }) {
  const [ballot, setBallot] = useState(() => ballotIn(id));
  const [over, setOver] = useState(false);
  const { value: hearing, error } = useLoad(() => get<Proceedings>(`api/runs/${id}/hearing`), [over], {
    every: over ? 0 : REFRESH,
  });
  useEffect(() => setOver(hearing?.status === "complete"), [hearing?.status]);
  useTitle(hearing?.motion ?? "Arena");
  if (!hearing) return <Waiting error={error} />;
  if (hasMet(id) && !isBlind(id))
    return (
      <p class="empty">
        You have seen <a href={`#/runs/${id}/match`}>how this debate ended</a> already.
      </p>
    );

  const reveal = (what: VisitorBallot | "seen") => (
    remember(id, what),
    location.replace(`#/runs/${id}/match?revealed`)
  );
  const open = (stance: string) =>
    send<VisitorBallot>(`runs/${id}/ballots`, { stance }).then((cast) => (remember(id, cast), setBallot(cast)));
  const close = (stance: string) => send<VisitorBallot>(`runs/${id}/ballots/${ballot!.id}`, { stance }).then(reveal);
  return (
    <>
      <h1>{hearing.motion}</h1>
      <p class="soft">
        {ballot && `Your first vote: ${ballot.before}. `}
        The models' names and the jury's votes are hidden until your second vote.
      </p>
      <Problem error={error} />
      {ballot ? (
        <Speeches speeches={hearing.speeches} />
      ) : (
        <Vote legend="Before you hear it: where do you stand?" cast={open} />
      )}
      {ballot && over && <Vote legend="Having heard it: where do you stand now?" cast={close} />}
      {hearing.status === "running" && (
        <p class="working" role="status">
          The debate is under way
        </p>
      )}
      {hearing.status === "stopped" && (
        <p class="stopped" role="status">
          The debate stopped before its end. To see why, and to resume it, give up your vote.
        </p>
      )}
      <button class="link" onClick={() => reveal("seen")}>
        Give up my vote, and show everything
      </button>
    </>
  );
}

function Vote({ legend, cast }: { legend: string; cast: (stance: string) => Promise<unknown> }) {
  const [stance, setStance] = useState("");
  return (
    <Card>
      <Form action="Vote" submit={() => cast(stance)}>
        <Stances legend={legend} value={stance} set={setStance} />
      </Form>
    </Card>
  );
}

const Speeches = ({ speeches }: { speeches: Heard[] }) => (
  <>
    {[...new Set(speeches.map((speech) => speech.phase))].map((phase) => (
      <section class="phase">
        <h2>{phase}</h2>
        <div class="turns">
          {speeches
            .filter((speech) => speech.phase === phase)
            .map(({ speaker, side, text, doubts }) => (
              <article class={`turn ${side ?? ""}`}>
                <h3>{speaker}</h3>
                <p class="prose">{text}</p>
                {doubts.map((doubt) => (
                  <p class="clerk">Clerk: {doubt}</p>
                ))}
              </article>
            ))}
        </div>
      </section>
    ))}
  </>
);
