import { useChoices } from "../address";
import { get, getRuns, isSite } from "../api";
import { People } from "../arena/People";
import { Field } from "../forms/fields";
import { useLoad, useTitle } from "../hooks";
import { NONE } from "../leaderboard/selection";
import { Waiting } from "../parts/basics";
import type { Agreement } from "../types";
import { when } from "../words";
import { RunPage } from "./Case";

/** The latest tournament, or another that the reader picks, and how far people agree with the juries. */
export function Leaderboards() {
  const { value: tournaments, error } = useLoad(() => getRuns({ format: "tournament" }), []);
  const { value: agreement } = useLoad(async () => (isSite ? undefined : get<Agreement>("api/agreement")), []);
  const [{ tournament }, choose] = useChoices("tournament", "model", "judge", "bias", "truth");
  useTitle("Leaderboard");
  if (!tournaments) return <Waiting error={error} />;
  const id = tournament || tournaments[0]?.id;
  return (
    <>
      <div class="row">
        {tournaments.length > 1 && (
          <Field label="Tournament">
            <select value={id} onChange={(event) => choose({ ...NONE, tournament: event.currentTarget.value })}>
              {tournaments.map((run) => (
                <option value={run.id}>
                  {run.question}, {when(run.created_at)}
                </option>
              ))}
            </select>
          </Field>
        )}
        {id && !isSite && <a href="#/tournament">Start a tournament</a>}
      </div>
      {id ? (
        <RunPage key={id} id={id} />
      ) : (
        <>
          <h1>Leaderboard</h1>
          <p class="empty">No tournament is stored here. {!isSite && <a href="#/tournament">Start one.</a>}</p>
        </>
      )}
      {agreement && <People title="People and juries, in every debate on this server" agreement={agreement} />}
    </>
  );
}
