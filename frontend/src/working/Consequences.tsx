// What the reader's own figures would do to every calculation that has them.
import { useRun } from "../live";
import { Badge } from "../parts/basics";
import { capital, counted } from "../words";
import { type Reworked, useReworked, useUnmovedSums } from "./supposing";
import { limitOf, withUnit } from "./units";

export function Consequences() {
  const { supposed, suppose } = useRun();
  const reworked = useReworked();
  const sums = useUnmovedSums();
  const changed = Object.values(supposed).filter(({ input, typed }) => typed && +typed !== input.value);
  // Two claims may state one calculation.
  const distinct = [...new Map(reworked.map((item) => [`${item.was.label} ${item.was.result}`, item])).values()];
  if (!distinct.length) return null;
  const turned = distinct.filter(({ hasTurned }) => hasTurned);
  const figures = changed.map(
    ({ input, typed }) => `${input.label || capital(input.name)} at ${withUnit(+typed, input.unit)}`,
  );
  return (
    <div class="consequences stack" role="status" tabIndex={0}>
      <div class="row">
        <b>
          With {figures.join(" and ")},{" "}
          {turned.length ? counted(turned.length, "requirement turns", "requirements turn") : "no requirement turns"}.
        </b>
        <button onClick={() => suppose({})}>Put the figures back</button>
      </div>
      <ul>
        {[...turned, ...distinct.filter(({ hasTurned }) => !hasTurned)].map((item) => (
          <Moved {...item} />
        ))}
      </ul>
      {sums.map((sum) => (
        <p class="clerk">
          {capital(sum)} is worked out from a table in the same file. If that counts your figure, change it too.
        </p>
      ))}
      <small>This is only arithmetic. The answer has not changed, and nothing is saved.</small>
    </div>
  );
}

function Moved({ claim, was, now, hasTurned }: Reworked) {
  const word = `${hasTurned ? "now" : "still"} ${now.met ? "meets" : "misses"}`;
  return (
    <li>
      {was.label || claim.id}: {withUnit(was.result, was.unit)} → <b>{withUnit(now.result, now.unit)}</b>{" "}
      {now.met !== null && (
        <>
          <Badge word={word} tone={!hasTurned ? "" : now.met ? "good" : "bad"} /> <small>{limitOf(now)}</small>
        </>
      )}
    </li>
  );
}
