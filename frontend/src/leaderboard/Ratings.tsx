import { useChoices } from "../address";
import { EloLines, hueOf } from "../charts/EloLines";
import { Plot } from "../charts/Plot";
import { useRun } from "../live";
import { Card, Rows } from "../parts/basics";
import type { TournamentResult } from "../types";
import { modelName, percent } from "../words";
import { useSelection } from "./selection";

export function Ratings() {
  const { result, whiskers } = useRun<TournamentResult>();
  const { select } = useSelection();
  const isShared = (rank: number) => result.ratings.filter((each) => each.rank === rank).length > 1;
  return (
    <Card title="Ratings">
      <Rows columns={["Model", "Rank", "Rating", "95% interval", "Won-lost-tied", "Failed calls"]}>
        {result.ratings.map((each) => [
          <button class="link" onClick={() => select({ model: each.name })}>
            {modelName(each.name)}
          </button>,
          <span class="whole">
            {each.rank}
            {isShared(each.rank) && ", shared"}
          </span>,
          <b>{each.rating.toFixed(0)}</b>,
          <div class="drawn">
            {each.low.toFixed(0)} to {each.high.toFixed(0)}
            <Plot drawing={whiskers[each.name]} />
          </div>,
          `${each.wins}-${each.losses}-${each.ties}`,
          percent(each.failure_rate ?? 0),
        ])}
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
  const [{ model }, choose] = useChoices("model", "judge", "bias");
  const models = result.ratings.map((each) => each.name);
  return (
    <Card title="Elo over time">
      <EloLines steps={elo} models={models} chosen={model} />
      <div class="legend">
        {result.ratings.map(({ name, elo }, place) => (
          <button
            class="quiet hued"
            style={hueOf(place)}
            aria-pressed={name === model}
            onClick={() => choose({ model: name === model ? "" : name, judge: "", bias: "" })}
          >
            {modelName(name)}: {elo.toFixed(0)}
          </button>
        ))}
      </div>
    </Card>
  );
}
