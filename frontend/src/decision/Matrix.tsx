// The table of options against criteria. Each cell opens the claims that it rests on.
import { useRun } from "../live";
import { Badge, Card } from "../parts/basics";
import type { Assessment, Criterion, DecideResult, Option } from "../types";
import { capital } from "../words";
import { useFooting } from "./Reasons";

const TONES = { meets: "good", strong: "good", fails: "bad", weak: "warn", fair: "", unknown: "" };
const ROOMY = 4; // With more options than this, a cell shows only the start of its finding.

export function Matrix() {
  const { options, criteria, assessments, choice } = useRun<DecideResult>().result;
  const rated = criteria.filter(({ id }) => assessments.some((each) => each.criterion === id));
  if (!rated.length) return null;
  return (
    <Card title="The options" aside={<small>A cell opens the claims behind it.</small>}>
      <table class={`matrix ${options.length > ROOMY ? "crowded" : ""}`}>
        <thead>
          <tr>
            <th scope="col">Criterion</th>
            {options.map(({ id, text }) => (
              <th scope="col" class={id}>
                {text} {text === choice && <Badge word="chosen" tone="live" />}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rated.map((criterion) => (
            <tr>
              <th scope="row">
                <small>{capital(criterion.kind)}</small>
                {criterion.text}
              </th>
              {options.map((option) => {
                const cell = assessments.find((each) => each.option === option.id && each.criterion === criterion.id);
                return (
                  <td class={`${option.id} ${option.text === choice ? "won" : ""}`}>
                    {cell && <Cell {...{ cell, option, criterion }} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Cell({ cell, option, criterion }: { cell: Assessment; option: Option; criterion: Criterion }) {
  const { showClaims } = useRun();
  const { claims, caveat } = useFooting(cell.claims);
  const lead = `${criterion.text}. ${capital(cell.rating)}: ${cell.finding}`;
  return (
    <button onClick={() => showClaims(option.text, lead, claims)}>
      <b>{option.text}</b>
      <span class="tags">
        <Badge word={capital(cell.rating)} tone={claims.some((claim) => claim.stale) ? "" : TONES[cell.rating]} />
        {caveat && cell.rating !== "unknown" && <small class="clerk">{caveat}</small>}
      </span>
      <span class="found">{cell.finding}</span>
    </button>
  );
}
