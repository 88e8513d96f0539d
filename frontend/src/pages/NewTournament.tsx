import { Contests } from "../arena/Contests";
import { isEmbedded, ModelsChoice, useSetup } from "../forms/casting";
import { Documents } from "../forms/Documents";
import { linesIn, NumberField, numberIn, TextField } from "../forms/fields";
import { LAUNCH, Launch } from "../forms/Launch";
import { type Listed, ListFile } from "../forms/OneFile";
import { matchOffers, Options, optionsIn, type Typed } from "../forms/Options";
import { useSavedForm } from "../forms/saved";
import { useTitle } from "../hooks";
import type { Question } from "../types";
import { counted } from "../words";

export function NewTournament() {
  const setup = useSetup();
  const form = useSavedForm("tournament", {
    ...LAUNCH,
    name: "",
    models: setup.models.filter((model) => !isEmbedded(model)),
    jurors: [] as string[],
    motions: "",
    file: null as Listed<Question>,
    meetings: "",
    options: {} as Typed,
  });
  useTitle("Tournament");
  if (!form) return null;

  const { value, set } = form;
  const { models, jurors, file } = value;
  const body = {
    name: value.name.trim() || undefined,
    models,
    jurors,
    motions: file?.rows ?? linesIn(value.motions),
    motions_per_matchup: numberIn(value.meetings),
    options: optionsIn(matchOffers(setup), value.options),
  };
  const debates = models.length * (models.length - 1) * (body.motions_per_matchup ?? body.motions.length);
  return (
    <Launch
      study="tournaments"
      form={form}
      body={body.motions.length && models.length > 1 ? body : undefined}
      models={[...models, ...jurors]}
      answerFile={file?.name}
      lead={
        <Contests
          page="tournament"
          title="Rank models by debate"
          about="Every pair debates every motion from both sides. The ratings come with intervals, and the judges are checked for bias."
        />
      }
      side={<b>{counted(Math.max(0, debates), "debate")}</b>}
    >
      {!file && (
        <TextField
          label="Motions, one on each line"
          class="question"
          required
          rows={4}
          value={value.motions}
          set={(motions) => set({ motions })}
        />
      )}
      <ListFile noun="question" value={file} set={(file) => set({ file })} />
      <small>
        With the columns answer and docs, it shows which models lead the jury to the truth. Add those documents below.
      </small>
      <ModelsChoice label="Debaters" least={2} value={models} set={(models) => set({ models })} />
      <NumberField
        label="Meetings of each pair"
        hint="By default they meet on every one of the list. Fewer cost less, and widen the intervals."
        min={1}
        placeholder="All"
        value={value.meetings}
        set={(meetings) => set({ meetings })}
      />
      <Documents value={value.documents} set={(documents) => set({ documents })} />
      <details>
        <summary>Name, jury and rules</summary>
        <TextField
          label="Name"
          rows={1}
          maxLength={100}
          placeholder="Tournament"
          value={value.name}
          set={(name) => set({ name })}
        />
        <ModelsChoice
          label="Jury, if not the debaters themselves"
          least={0}
          value={jurors}
          set={(jurors) => set({ jurors })}
        />
        <Options offers={matchOffers(setup)} value={value.options} set={(options) => set({ options })} />
      </details>
    </Launch>
  );
}
