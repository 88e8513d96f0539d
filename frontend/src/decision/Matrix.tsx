// The table of options against criteria. Each cell opens the claims that it rests on.
import { useRun } from "../live";
import { Badge, Card } from "../parts/basics";
import { stands } from "../parts/ClaimCard";
import type { Assessment, Criterion, DecideResult, Option } from "../types";
import { capital, counted } from "../words";
import { useReworked } from "../working/supposing";
import { useFooting } from "./Reasons";

const TONES = { meets: "good", strong: "good", fails: "bad", weak: "warn", fair: "", unknown: "" };
const ROOMY = 4; // With more options than this, a cell shows only the start of its finding.

export function Matrix() {
  const { options, criteria, assessments, choice, status } = useRun<DecideResult>().result;
  const isFilling = status !== "complete";
  const rated = criteria.filter(({ id }) => isFilling || assessments.some((cell) => cell.criterion === id));
  if (!rated.length) return null;
  const isAssessed = ({ id }: Option) => !isFilling && assessments.some((cell) => cell.option === id);
  const hint = isFilling ? "The claims so far. The judge has not rated them." : "A cell opens the claims behind it.";
  return (
    <Card title="The options" aside={<small>{hint}</small>}>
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
                const cell = assessments.find(
                  (found) => found.option === option.id && found.criterion === criterion.id,
                );
                return (
                  <td class={`${option.id} ${option.text === choice ? "won" : ""}`}>
                    {cell && <Cell {...{ cell, option, criterion }} />}
                    {!cell && isFilling && <Unrated {...{ option, criterion }} />}
                    {!cell && isAssessed(option) && (
                      <p class="nothing">
                        <b>{option.text}</b> <small>No finding.</small>
                      </p>
                    )}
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
  const { claims: cited, caveat } = useFooting(cell.claims);
  const measured = useClaimsOn(option, criterion).filter((claim) => claim.calculation && !cited.includes(claim));
  const claims = [...cited, ...measured];
  const own = claims.filter((claim) => (claim.option ?? option.id) === option.id);
  const turned = useReworked().find(({ claim, hasTurned }) => hasTurned && own.includes(claim));
  const lead = `${criterion.text}. ${capital(cell.rating)}: ${cell.finding}`;
  return (
    <button onClick={() => showClaims(option.text, lead, claims)}>
      <b>{option.text}</b>
      <span class="tags">
        <Badge word={capital(cell.rating)} tone={claims.some((claim) => claim.stale) ? "" : TONES[cell.rating]} />
        {turned && criterion.kind === "requirement" && (
          <Badge word={turned.now.met ? "would meet it" : "would miss it"} tone="warn" />
        )}
        {caveat && cell.rating !== "unknown" && <small class="clerk">{caveat}</small>}
      </span>
      <span class="found">{cell.finding}</span>
    </button>
  );
}

function useClaimsOn(option: Option, criterion: Criterion) {
  return useRun<DecideResult>().result.claims.filter(
    (claim) =>
      stands(claim) && !claim.stale && claim.criterion === criterion.id && (claim.option ?? claim.side) === option.id,
  );
}

/** A cell while the debate runs: its figure, or else its first claim. */
function Unrated({ option, criterion }: { option: Option; criterion: Criterion }) {
  const { showClaims } = useRun();
  const claims = useClaimsOn(option, criterion);
  const lead = claims.find((claim) => claim.calculation?.requirement) ?? claims[0];
  if (!lead) return null;
  return (
    <button onClick={() => showClaims(option.text, criterion.text, claims)}>
      <b>{option.text}</b>
      <span class="tags">
        <Badge word={counted(claims.length, "claim")} />
      </span>
      <span class="found">{lead.text}</span>
    </button>
  );
}
