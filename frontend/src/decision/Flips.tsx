// The inputs that are nearest to changing the answer. Each opens the workings that it is in.
import { useRun } from "../live";
import { Card } from "../parts/basics";
import { Footnotes } from "../parts/Blocks";
import type { DecideResult, Flip } from "../types";
import { capital } from "../words";

export function Flips() {
  const { flips } = useRun<DecideResult>().result;
  if (!flips.length) return null;
  const widest = Math.max(...flips.map(({ change }) => Math.abs(change)));
  return (
    <Card title="What would flip it" aside={<small>The nearest first. Open one to try your own figure.</small>}>
      <ul class="flips">
        {flips.map((flip) => (
          <Row flip={flip} share={Math.abs(flip.change) / widest} />
        ))}
      </ul>
    </Card>
  );
}

function Row({ flip, share }: { flip: Flip; share: number }) {
  const { result, showClaims } = useRun<DecideResult>();
  const claims = result.claims.filter(({ id }) => flip.claims.includes(id));
  const move = `${flip.change < 0 ? "falls" : "rises"} from ${flip.value_text} to ${flip.break_even_text}`;
  const open = () => showClaims(capital(flip.label), `If it ${move}: ${flip.effect}.`, claims);
  const change = Math.abs(flip.change).toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
  return (
    <li>
      <div>
        <p>
          <button class="figure" onClick={open}>
            {capital(flip.label)}
          </button>{" "}
          {move}
        </p>
        <small>{flip.effect}.</small>
        <Footnotes evidence={flip.evidence} />
      </div>
      <div class="reach">
        <b>
          {flip.change < 0 ? "−" : "+"}
          {change}
        </b>
        <i style={{ width: `${100 * share}%` }} />
      </div>
    </li>
  );
}
