import { useState } from "preact/hooks";
import { getRuns } from "../api";
import { useLoad, useTitle } from "../hooks";
import { Field, Problem } from "../parts/basics";
import { when } from "../words";
import { RunPage } from "./Run";

/** The latest tournament, or another that the reader picks. */
export function Leaderboards() {
  const { value: runs, error } = useLoad(getRuns, []);
  const [picked, setPicked] = useState("");
  useTitle("Leaderboard");
  if (!runs) return <Problem error={error} />;
  const tournaments = runs.filter((run) => run.format === "tournament");
  const id = picked || tournaments[0]?.id;
  if (!id)
    return (
      <>
        <h1>Leaderboard</h1>
        <p class="empty">
          No tournament is stored here. Play one with <code>rebut tournament FILE.toml</code>.
        </p>
      </>
    );
  return (
    <>
      {tournaments.length > 1 && (
        <Field label="Tournament">
          <select value={id} onChange={(event) => setPicked(event.currentTarget.value)}>
            {tournaments.map((run) => (
              <option value={run.id}>
                {run.question}, {when(run.created_at)}
              </option>
            ))}
          </select>
        </Field>
      )}
      <RunPage key={id} id={id} />
    </>
  );
}
