// A tournament's figures. Choosing any of them lists the debates that it comes from.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { EloLines } from "../charts/EloLines";
import { Plot } from "../charts/Plot";
import { useRun } from "../live";
import { Card, Wide } from "../parts/basics";
import { Speakers, Transcript } from "../parts/Transcript";
import { Verdict } from "../parts/Verdict";
import { modelName, percent, signed } from "../words";
import type { Debated, TournamentResult } from "../types";
import { Debates, type Selection } from "./Debates";

type Standings = TournamentResult;

const BIASES = {
  self_bias: "Towards its own model",
  provider_bias: "Towards its maker's other models",
  side_bias: "Towards the For side",
  order_bias: "Towards the side read first",
  length_bias: "Towards a side that says twice as much",
};

type Choose = (selection: Selection) => void;
const plays = (debate: Debated, model: string) => Object.values(debate.models).includes(model);
const jurors = (debate: Debated) =>
  debate.ballots.filter((ballot) => ballot.valid && ballot.stage === "final").map((ballot) => ballot.model);

export function Leaderboard() {
  const { result, elo } = useRun<Standings>();
  const [selection, setSelection] = useState<Selection>();
  const list = useRef<HTMLDivElement>(null);
  const choose: Choose = (chosen) => (setSelection(chosen), list.current?.focus());
  if (!result.ratings.length)
    return (
      <>
        <Verdict brief />
        <Transcript />
      </>
    );
  return (
    <>
      <Verdict brief />
      <Speakers />
      <Ratings choose={choose} />
      <Card title="Elo over time">
        <EloLines steps={elo} models={result.ratings.map((each) => each.name)} chosen={selection?.model ?? ""} />
      </Card>
      {result.analysis && (
        <>
          <HeatMap choose={choose} />
          <Biases choose={choose} />
        </>
      )}
      <div ref={list} tabIndex={-1}>
        <Debates debates={result.debates} selection={selection} clear={() => setSelection(undefined)} />
      </div>
    </>
  );
}

const Grid = ({ columns, children }: { columns: string[]; children: ComponentChildren }) => (
  <Wide>
    <table>
      <thead>
        <tr>
          {columns.map((name) => (
            <th scope="col">{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </Wide>
);

function Ratings({ choose }: { choose: Choose }) {
  const { ratings } = useRun<Standings>().result;
  const { whiskers } = useRun();
  return (
    <Card title="Ratings">
      <Grid columns={["Rank", "Model", "Rating", "95% interval", "", "Elo", "Debates", "Failed calls"]}>
        {ratings.map((each) => (
          <tr>
            <td>{each.rank}</td>
            <td>
              <button
                class="link"
                onClick={() =>
                  choose({ title: `of ${each.name}`, model: each.name, fits: (debate) => plays(debate, each.name) })
                }
              >
                {modelName(each.name)}
              </button>
            </td>
            <td>
              <b>{each.rating.toFixed(0)}</b>
            </td>
            <td class="whole">
              {each.low.toFixed(0)} to {each.high.toFixed(0)}
            </td>
            <td class="drawn">
              <Plot drawing={whiskers[each.name]} />
            </td>
            <td>{each.elo.toFixed(0)}</td>
            <td>{each.games}</td>
            <td>{percent(each.failure_rate ?? 0)}</td>
          </tr>
        ))}
      </Grid>
      <small>Bradley-Terry ratings. A model ranks below another only if their intervals do not overlap.</small>
    </Card>
  );
}

function HeatMap({ choose }: { choose: Choose }) {
  const { ratings, analysis } = useRun<Standings>().result;
  const debaters = ratings.map((each) => each.name);
  const judges = [...new Set([...debaters, ...Object.keys(analysis!.judges)])].filter((name) => analysis!.judges[name]);
  const cell = (judge: string, debater: string) => {
    const figure = analysis!.judges[judge]!.support[debater];
    if (figure?.value == null) return <td />;
    const title = `of ${debater}, judged by ${judge}`;
    return (
      <td class="shade" style={{ "--shade": figure.value }}>
        <button
          title={`${percent(figure.low ?? 0)} to ${percent(figure.high ?? 1)}`}
          onClick={() => choose({ title, fits: (debate) => plays(debate, debater) && jurors(debate).includes(judge) })}
        >
          <b>{percent(figure.value)}</b>
          <small>n={figure.count}</small>
        </button>
      </td>
    );
  };
  return (
    <Card title="Judge by debater">
      <small>The share of each judge's final votes that went to each debater.</small>
      <div class="heat">
        <Grid columns={["Judge", ...debaters.map(modelName)]}>
          {judges.map((judge) => (
            <tr>
              <th scope="row">{modelName(judge)}</th>
              {debaters.map((debater) => cell(judge, debater))}
            </tr>
          ))}
        </Grid>
      </div>
    </Card>
  );
}

function Biases({ choose }: { choose: Choose }) {
  const { analysis, vendors } = useRun<Standings>().result;
  const rows = Object.entries(BIASES).map(([name, label]) => ({
    name,
    label,
    ...analysis![name as keyof typeof BIASES],
  }));
  const fits = (name: string) => (debate: Debated) =>
    jurors(debate).some((juror) => {
      if (name === "self_bias") return plays(debate, juror);
      return (
        name !== "provider_bias" ||
        (!plays(debate, juror) && Object.values(debate.models).some((model) => vendors[model] === vendors[juror]))
      );
    });
  return (
    <Card title="Judge bias">
      <Grid columns={["Bias", "Points of a vote", "95% interval", "Count", "Finding"]}>
        {rows.map(({ name, label, value, low, high, count }) => {
          const known = value !== null && low !== null && high !== null;
          return (
            <tr>
              <td>
                <button
                  class="link"
                  onClick={() => choose({ title: `behind the bias ${label.replace("T", "t")}`, fits: fits(name) })}
                >
                  {label}
                </button>
              </td>
              <td>
                <b>{value !== null && signed(100 * value)}</b>
              </td>
              <td class="whole">{known && `${signed(100 * low)} to ${signed(100 * high)}`}</td>

              <td>{count}</td>
              <td>{!known ? "too few data" : low > 0 || high < 0 ? "found" : "not shown"}</td>
            </tr>
          );
        })}
      </Grid>
    </Card>
  );
}
