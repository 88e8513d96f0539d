// A debate as a visitor hears it between their two votes: the speeches, with no model's name and no word from the jury.
import { useEffect, useState } from "preact/hooks";
import { get, send } from "../api";
import { type SideNames, stanceName, Stances } from "../arena/Stances";
import { Form } from "../forms/fields";
import { useLoad, useTitle } from "../hooks";
import { retryNotice } from "../live";
import { Cancel } from "../parts/Actions";
import { ActionButton, Card, Problem, Waiting } from "../parts/basics";
import { Spoken } from "../parts/Spoken";
import type { Heard, Hearing as Proceedings, VisitorBallot } from "../types";
import { ballotIn, giveUpVotes, hasMet, isBlind, remember } from "../visitor";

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

  const { sides } = hearing;
  const reveal = () => location.replace(`#/runs/${id}/match?revealed`);
  // Another tab may have shown the result since this page was drawn. A vote then is not blind, and is not sent.
  const open = async (stance: string) => {
    if (hasMet(id) && !isBlind(id)) return reveal();
    remember(id, ballotIn(id) ?? (await send<VisitorBallot>(`runs/${id}/ballots`, { stance })));
    setBallot(ballotIn(id));
  };
  const close = async (stance: string) => {
    if (isBlind(id)) remember(id, await send<VisitorBallot>(`runs/${id}/ballots/${ballot!.id}`, { stance }));
    reveal();
  };
  return (
    <>
      <h1>{hearing.motion}</h1>
      <p class="soft">
        {ballot && `Your first vote: ${stanceName(ballot.before, sides)}. `}
        The models' names and the jury's votes are hidden until your second vote.
      </p>
      <Problem error={error} />
      {ballot ? (
        <Speeches speeches={hearing.speeches} />
      ) : (
        <Vote legend="Before you hear it: where do you stand?" sides={sides} cast={open} />
      )}
      {ballot && over && <Vote legend="Having heard it: where do you stand now?" sides={sides} cast={close} />}
      {hearing.status === "running" && (
        <p class="working" role="status">
          {retryNotice(hearing.retries) || "The debate is under way"}
        </p>
      )}
      {hearing.status === "stopped" && (
        <p class="stopped" role="status">
          The debate stopped before its end, and the speeches so far are kept. The reason may name a model, so it is
          shown only if you give up your vote.
        </p>
      )}
      <div class="actions">
        {hearing.status === "running" && !hearing.in_tournament && <Cancel id={id} />}
        {hearing.status === "stopped" && !hearing.in_tournament && (
          <ActionButton action={() => send(`runs/${id}/resume`)}>Resume</ActionButton>
        )}
        <button class="link" onClick={() => giveUpVotes([id]) && reveal()}>
          Give up my vote, and show everything
        </button>
      </div>
    </>
  );
}

function Vote({
  legend,
  sides,
  cast,
}: {
  legend: string;
  sides: SideNames;
  cast: (stance: string) => Promise<unknown>;
}) {
  const [stance, setStance] = useState("");
  return (
    <Card>
      <Form action="Vote" submit={() => cast(stance)}>
        <Stances legend={legend} sides={sides} value={stance} set={setStance} />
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
            .map(({ speaker, side, text, doubts, quotations }) => (
              <article class={`turn ${side ?? ""}`}>
                <h3>{speaker}</h3>
                <Spoken text={text} />
                {quotations.map((quotation) => (
                  <p class="soft cited">
                    It cites: <q>{quotation}</q>
                  </p>
                ))}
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
