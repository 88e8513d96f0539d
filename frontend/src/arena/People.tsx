import { Card } from "../parts/basics";
import type { Agreement, Figure } from "../types";
import { counted, percent } from "../words";

const Share = ({ figure: { value, low, high, count }, of, did }: { figure: Figure; of: string; did: string }) =>
  value === null ? null : (
    <p>
      <b>{percent(value)}</b> of {counted(count, of)} {did}{" "}
      <small class="whole">
        (95% interval {percent(low!)} to {percent(high!)})
      </small>
    </p>
  );

/** How often visitors and juries agree. */
export const People = ({ title, agreement }: { title: string; agreement: Agreement }) => (
  <Card title={title}>
    <Share figure={agreement.final} of="final vote" did="went to the side that most jurors ended on" />
    <Share figure={agreement.moved} of="changed vote" did="moved the way that the jury swung" />
    <small>
      {agreement.ballots
        ? `From ${counted(agreement.ballots, "visitor's ballot", "visitors' ballots")} in ${counted(agreement.debates, "debate")}, cast blind. Ties and undecided final votes are left out. No ballot of a visitor changes a rating.`
        : "No visitor has voted yet."}
    </small>
  </Card>
);
