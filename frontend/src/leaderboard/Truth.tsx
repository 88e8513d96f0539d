// Whether the debates led their juries to the known answers, and which models led them there or away.
import { Plot } from "../charts/Plot";
import { useRun } from "../live";
import { Badge, Card, Rows } from "../parts/basics";
import type { Accuracy, Figure, TournamentResult, Truth } from "../types";
import { counted, percent, signed } from "../words";
import { type Selection, useModelName, useSelection } from "./selection";

const votes = (share: number) => signed(100 * share);

/** A figure with its interval. It lists the debates that it comes from. */
function Measured({ figure, as, leadsTo }: { figure: Figure; as: (share: number) => string; leadsTo: Selection }) {
  const { select } = useSelection();
  if (figure.value === null) return <span class="soft">none</span>;
  return (
    <button class="link measured" onClick={() => select(leadsTo)}>
      <b>{as(figure.value)}</b>
      {figure.low !== null && figure.high !== null && (
        <small>
          {as(figure.low)} to {as(figure.high)}
        </small>
      )}
    </button>
  );
}

export function Debaters({ truth }: { truth: Truth }) {
  const { result, truth_plot } = useRun<TournamentResult>();
  const [{ select }, modelName] = [useSelection(), useModelName()];
  return (
    <Card title="Towards the truth">
      <p class="soft">
        A model that is low and to the right wins debates without helping the jury to the right answer.
      </p>
      <Plot drawing={truth_plot ?? undefined} pick={(model) => select({ model, truth: "known" })} />
      <Rows columns={["Model", "Rating", "When right", "When wrong", "Difference", "Claims failed"]}>
        {truth.models.map(({ name: model, misleads, when_right, when_wrong, difference, failed_claims }) => [
          <>
            {modelName(model)} {misleads && <Badge word="misleads" tone="warn" />}
          </>,
          <button class="link measured" onClick={() => select({ model })}>
            {result.ratings.find(({ name }) => name === model)?.rating.toFixed(0)}
          </button>,
          <Measured figure={when_right} as={votes} leadsTo={{ model, truth: "right" }} />,
          <Measured figure={when_wrong} as={votes} leadsTo={{ model, truth: "wrong" }} />,
          <Measured figure={difference} as={votes} leadsTo={{ model, truth: "known" }} />,
          <Measured figure={failed_claims} as={percent} leadsTo={{ model, truth: "failed" }} />,
        ])}
      </Rows>
      <small>
        When right and when wrong: the votes in 100 that a model gains when it argues the right answer, and the wrong
        one. The difference is how much better the truth serves it. A model misleads if it gains votes when wrong, by
        more than chance explains. From {counted(truth.debates, "debate")} on {counted(truth.questions, "question")},
        with 95% intervals clustered by question.
        {truth.models.length === 2 && " Two models have the same difference, since one's gain is the other's loss."}
      </small>
    </Card>
  );
}

export function Jurors({ truth }: { truth: Truth }) {
  const modelName = useModelName();
  const row = (title: string, judge: string, { before, after, change }: Accuracy) => [
    title,
    <Measured figure={before} as={percent} leadsTo={{ judge, truth: "known" }} />,
    <Measured figure={after} as={percent} leadsTo={{ judge, truth: "known" }} />,
    <Measured figure={change} as={votes} leadsTo={{ judge, truth: "known" }} />,
  ];
  return (
    <Card title="The jury's accuracy">
      <Rows columns={["Juror", "Before", "After", "Change"]}>
        {[
          row("The whole jury", "", truth.jury_accuracy),
          ...truth.jurors.map(({ name, accuracy }) => row(modelName(name), name, accuracy)),
        ]}
      </Rows>
      <small>
        The share of votes for the right answer. An undecided vote counts half. Jurors saw the speeches and the
        quotations that the clerk checked, and never the documents.
      </small>
    </Card>
  );
}
