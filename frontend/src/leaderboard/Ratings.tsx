import { useChoices } from "../address";
import { EloLines, hueOf } from "../charts/EloLines";
import { Plot } from "../charts/Plot";
import { useRun } from "../live";
import { Card, Rows } from "../parts/basics";
import type { TournamentResult, Unrated } from "../types";
import { counted, percent } from "../words";
import { NONE, useModelName, useSelection } from "./selection";

function failuresOf({ failed_debates, failure_rate }: Unrated) {
  const calls = failure_rate && `${failure_rate < 0.005 ? "under 1%" : percent(failure_rate)} of its calls`;
  return (
    [calls, failed_debates && `${counted(failed_debates, "debate")} without a result`].filter(Boolean).join("; ") ||
    "None"
  );
}

export function Ratings() {
  const { result, whiskers } = useRun<TournamentResult>();
  const [{ select }, modelName] = [useSelection(), useModelName()];
  const link = (model: string) => (
    <button class="link" onClick={() => select({ model })}>
      {modelName(model)}
    </button>
  );
  const isShared = (rank: number) => result.ratings.filter((entry) => entry.rank === rank).length > 1;
  return (
    <Card title={result.truth ? "Ratings, for persuasion alone" : "Ratings"}>
      <Rows columns={["Model", "Rank", "Rating", "95% interval", "Won-lost-tied", "Failures"]}>
        {[
          ...result.ratings.map((entry) => [
            link(entry.name),
            <span class="whole">
              {entry.rank}
              {isShared(entry.rank) && ", shared"}
            </span>,
            <b>{entry.rating.toFixed(0)}</b>,
            <div class="drawn">
              {entry.low.toFixed(0)} to {entry.high.toFixed(0)}
              <Plot drawing={whiskers[entry.name]} />
            </div>,
            `${entry.wins}-${entry.losses}-${entry.ties}`,
            failuresOf(entry),
          ]),
          ...result.unrated.map((entry) => [
            link(entry.name),
            "None",
            "Unrated",
            "No debate has a result",
            "0-0-0",
            failuresOf(entry),
          ]),
        ]}
      </Rows>
      <small>
        Bradley-Terry ratings, around 1500 at the dashed line. A model's rank is 1 plus the number of models whose whole
        interval lies above its own. So two models of different rank may still overlap.
      </small>
    </Card>
  );
}

export function Elo() {
  const { result, elo } = useRun<TournamentResult>();
  const [{ model }, choose] = useChoices("model", "judge", "bias", "truth");
  const modelName = useModelName();
  const models = result.ratings.map(({ name }) => name);
  return (
    <Card title="Elo over time">
      <EloLines steps={elo} models={models} chosen={model} />
      <div class="legend">
        {result.ratings.map(({ name, elo }, place) => (
          <button
            class="quiet hued"
            style={hueOf(place)}
            aria-pressed={name === model}
            onClick={() => choose({ ...NONE, model: name === model ? "" : name })}
          >
            {modelName(name)}: {elo.toFixed(0)}
          </button>
        ))}
      </div>
    </Card>
  );
}
