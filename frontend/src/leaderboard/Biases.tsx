import { Plot } from "../charts/Plot";
import { useRun } from "../live";
import { Card, Rows } from "../parts/basics";
import { useSelection } from "./selection";

export function Biases() {
  const { biases, whiskers } = useRun();
  const { select } = useSelection();
  return (
    <Card title="Judge bias">
      <Rows columns={["Do judges lean…", "Finding", "Extra votes in 100, with 95% interval", "Measured on"]}>
        {biases.map(({ name, title, towards, finding, estimate, basis }) => [
          <button class="link" onClick={() => select({ bias: name })}>
            Towards {towards}?
          </button>,
          finding,
          <div class="drawn">
            {estimate}
            <Plot drawing={whiskers[title]} />
          </div>,
          basis,
        ])}
      </Rows>
      <small>
        +10 means 10 more votes in every 100 than it would otherwise get. A bias is found only if its interval leaves
        out zero, the dashed line.
      </small>
    </Card>
  );
}
