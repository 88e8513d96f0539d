import { Contests } from "../arena/Contests";
import { useDraft } from "../draft";
import { useTitle } from "../hooks";
import { ModelsChoice, useSetup } from "../parts/casting";
import { Documents } from "../parts/Documents";
import { linesIn, NumberField, numberIn, TextField } from "../parts/forms";
import { LAUNCH, Launch } from "../parts/Launch";
import { matchOffers, Options, optionsIn, type Typed } from "../parts/Options";
import { counted } from "../words";

export function NewTournament() {
  const setup = useSetup();
  const draft = useDraft("tournament", {
    ...LAUNCH,
    name: "",
    models: setup.models.filter((model) => !model.startsWith("local:")),
    jurors: [] as string[],
    motions: "",
    meetings: "",
    options: {} as Typed,
  });
  useTitle("Tournament");
  if (!draft) return null;

  const { value, set } = draft;
  const { models, jurors } = value;
  const body = {
    name: value.name.trim() || undefined,
    models,
    jurors,
    motions: linesIn(value.motions),
    motions_per_matchup: numberIn(value.meetings) ?? 1,
    options: optionsIn(matchOffers(setup), value.options),
  };
  const debates = models.length * (models.length - 1) * body.motions_per_matchup;
  return (
    <Launch
      study="tournaments"
      draft={draft}
      body={body.motions.length && models.length > 1 ? body : undefined}
      models={[...models, ...jurors]}
      lead={
        <Contests
          page="tournament"
          title="Rank models by debate"
          about="Every pair debates a motion from both sides. The ratings come with intervals, and the judges are checked for bias."
        />
      }
      side={<b>{counted(Math.max(0, debates), "debate")}</b>}
    >
      <TextField
        label="Motions, one on each line"
        class="question"
        required
        rows={4}
        value={value.motions}
        set={(motions) => set({ motions })}
      />
      <ModelsChoice label="Debaters" least={2} value={models} set={(models) => set({ models })} />
      <NumberField
        label="Meetings of each pair"
        hint="Each is on the next motion. More of them narrow the intervals."
        min={1}
        placeholder="1"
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
