import { Contests } from "../arena/Contests";
import { ModelChoice, UNNAMED, useSetup } from "../forms/casting";
import { Documents } from "../forms/Documents";
import { type Controlled, linesIn, NumberField, numberIn, TextField } from "../forms/fields";
import { LAUNCH, Launch } from "../forms/Launch";
import { type Listed, ListFile } from "../forms/OneFile";
import { useSavedForm } from "../forms/saved";
import { useTitle } from "../hooks";
import type { NewComparison as Asked } from "../types";

const ANSWERS = { "": "Not known", for: "Yes", against: "No", insufficient_evidence: "The sources do not say" };

export function NewComparison() {
  const setup = useSetup();
  const form = useSavedForm("compare", {
    ...LAUNCH,
    questions: "",
    answers: {} as Record<string, string>,
    file: null as Listed<Asked["questions"][number]>,
    sample: "",
    model: setup.models[0] ?? UNNAMED,
  });
  useTitle("Compare formats");
  if (!form) return null;

  const { value, set } = form;
  const { file, model } = value;
  const typed = linesIn(value.questions);
  const body = {
    name: file?.name,
    questions: file?.rows ?? typed.map((text, n) => ({ id: `${n + 1}`, text, answer: value.answers[text] || null })),
    sample: file ? numberIn(value.sample) : undefined,
    model: model === setup.default_model ? null : model,
  };
  return (
    <Launch
      study="comparisons"
      form={form}
      body={body.questions.length ? body : undefined}
      models={[model]}
      answerFile={file?.name}
      lead={
        <Contests
          page="compare"
          title="Does debate pay on your questions?"
          about="Each question goes to a direct answer, a vote, a soloist, a panel and a debate. You see what each got right, and at what cost."
        />
      }
      side={<ModelChoice label="Model" value={model} set={(model) => set({ model })} />}
    >
      {!file && (
        <>
          <TextField
            label="Questions of yes or no, one on each line"
            class="question"
            required
            rows={4}
            value={value.questions}
            set={(questions) => set({ questions })}
          />
          {typed.length > 0 && <Answers questions={typed} value={value.answers} set={(answers) => set({ answers })} />}
        </>
      )}
      <ListFile noun="question" value={file} set={(file) => set({ file })} />
      {file && (
        <NumberField
          label="Ask only a sample of"
          min={1}
          max={file.rows.length}
          placeholder="All"
          value={value.sample}
          set={(sample) => set({ sample })}
        />
      )}
      <Documents value={value.documents} set={(documents) => set({ documents })} />
    </Launch>
  );
}

const Answers = ({ questions, value, set }: Controlled<Record<string, string>> & { questions: string[] }) => (
  <fieldset class="stack">
    <legend>The right answers, where you know them</legend>
    {questions.map((text) => (
      <label class="row">
        {text}
        <select value={value[text] ?? ""} onChange={(event) => set({ ...value, [text]: event.currentTarget.value })}>
          {Object.entries(ANSWERS).map(([answer, label]) => (
            <option value={answer}>{label}</option>
          ))}
        </select>
      </label>
    ))}
  </fieldset>
);
