import { useState } from "preact/hooks";
import { useRun } from "../live";
import { Card } from "../parts/basics";
import type { JudgeAnalysis, TournamentResult } from "../types";
import { counted, percent } from "../words";
import { useModelName, useSelection } from "./selection";

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Columns are numbered after the rows, so that long names fit. It is one stop for Tab, and arrow keys move inside. */
export function HeatMap({ analysis }: { analysis: JudgeAnalysis }) {
  const debaters = useRun<TournamentResult>().result.ratings.map(({ name }) => name);
  const models = [...new Set([...debaters, ...Object.keys(analysis.judges)])];
  const judges = models.filter((name) => analysis.judges[name]);
  const [{ select }, modelName] = [useSelection(), useModelName()];
  const [current, setCurrent] = useState("0 0");

  const move = (event: KeyboardEvent) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const next = current.split(" ").map((place, axis) => +place + arrow[axis]!);
    (event.currentTarget as HTMLElement).querySelector<HTMLElement>(`[data-cell="${next.join(" ")}"]`)?.focus();
  };
  const cell = (judge: string, model: string, place: string) => {
    const { value = null, low, high, count = 0 } = analysis.judges[judge]!.support[model] ?? {};
    const figure =
      value === null
        ? "no votes"
        : `${percent(value)} (${percent(low!)} to ${percent(high!)}) of ${counted(count, "vote")}`;
    return (
      <td class="shade" style={{ "--shade": value ?? 0 }}>
        <button
          data-cell={place}
          tabIndex={place === current ? 0 : -1}
          title={`${modelName(judge)} to ${modelName(model)}: ${figure}`}
          onFocus={() => setCurrent(place)}
          onClick={() => select({ model, judge })}
        >
          <b>{value === null ? "–" : Math.round(100 * value)}</b>
          <small>n={count}</small>
        </button>
      </td>
    );
  };
  return (
    <Card title="Judge by debater">
      <small>
        Each judge's support for each debater, in percent. A final vote for that debater counts 1, one for the opponent
        0, and an undecided one a half. Columns are the debaters, by number. Choose a cell to see its votes.
      </small>
      <div class="wide">
        <table class="heat" style={{ "--columns": debaters.length }} onKeyDown={move}>
          <thead>
            <tr>
              <th scope="col">Judge</th>
              {debaters.map((model, n) => (
                <th scope="col" abbr={model} title={model}>
                  {n + 1}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {judges.map((judge, row) => (
              <tr>
                <th scope="row">
                  {debaters.includes(judge) && `${debaters.indexOf(judge) + 1}. `}
                  {modelName(judge)}
                </th>
                {debaters.map((model, column) => cell(judge, model, `${row} ${column}`))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <small>
        {debaters.flatMap((model, n) => (judges.includes(model) ? [] : `${n + 1}. ${modelName(model)}`)).join(" · ")}
      </small>
    </Card>
  );
}
