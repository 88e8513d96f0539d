// The form for a match, in which the visitor may vote.
import { get, send } from "../api";
import { Contests } from "../arena/Contests";
import { Stances } from "../arena/Stances";
import { useDraft } from "../draft";
import { useLoad, useTitle } from "../hooks";
import { impartial, ModelChoice, ModelsChoice, UNNAMED, useSetup } from "../parts/casting";
import { Documents } from "../parts/Documents";
import { NumberField, numberIn, TextField } from "../parts/forms";
import { LAUNCH, Launch } from "../parts/Launch";
import { matchOffers, Options, optionsIn, type Typed, WebChoice } from "../parts/Options";
import type { VisitorBallot } from "../types";
import { hasMet, remember } from "../visitor";

const [SEATS, MOST_SEATS] = [10, 200];

export function Arena() {
  const setup = useSetup();
  const [first = UNNAMED, second = first] = setup.models;
  const draft = useDraft("arena", {
    ...LAUNCH,
    motion: "",
    context: "",
    debaters: [first, second],
    jury: null as string[] | null,
    seats: "",
    stance: "",
    web: "",
    options: {} as Typed,
  });
  useTitle("Arena");
  if (!draft) return null;

  const { value, set } = draft;
  const { debaters, stance } = value;
  const jury = value.jury ?? impartial(setup.models, debaters);
  const seats = Math.min(MOST_SEATS, numberIn(value.seats) ?? SEATS);
  const jurors = Array.from({ length: seats }, (_, n) => jury[n % jury.length]);
  const body = {
    format: "match",
    question: value.motion,
    context: value.context,
    model: jury[0],
    roles: { for: debaters[0], against: debaters[1] },
    web: (setup.web && value.web) || null,
    options: { ...optionsIn(matchOffers(setup), value.options), jurors },
  };
  const startBlind = async (asked: object) => {
    const [pro, con] = Math.random() < 0.5 ? debaters : debaters.toReversed();
    const run = await send("runs", { ...asked, roles: { for: pro, against: con } });
    remember(run.id, await send<VisitorBallot>(`runs/${run.id}/ballots`, { stance }));
    return run;
  };
  return (
    <Launch
      draft={draft}
      body={value.motion.trim() && jury.length ? body : undefined}
      models={[...debaters, ...jury]}
      start={stance ? startBlind : undefined}
      lead={
        <>
          <Contests
            page="arena"
            title="Two models, one motion"
            about="A jury votes before and after. The side that gains the most votes wins."
          />
          <StoredDebate />
        </>
      }
      side={<ModelsChoice label="Jury" least={1} value={jury} set={(jury) => set({ jury })} />}
    >
      <TextField
        label="Motion"
        class="question"
        required
        maxLength={2000}
        value={value.motion}
        set={(motion) => set({ motion })}
      />
      <Stances
        legend="Vote yourself: where do you stand now?"
        none="I will just watch"
        value={stance}
        set={(stance) => set({ stance })}
      />
      <small>
        If you vote, the sides are drawn by lot. You see who spoke, and what the jury thought, after your second vote.
      </small>
      <div class="fields">
        {(stance ? ["One debater", "The other"] : ["Debater for", "Debater against"]).map((label, n) => (
          <ModelChoice label={label} value={debaters[n]!} set={(model) => set({ debaters: debaters.with(n, model) })} />
        ))}
      </div>
      <Documents value={value.documents} set={(documents) => set({ documents })} />
      <details>
        <summary>Options</summary>
        <TextField label="Background (optional)" value={value.context} set={(context) => set({ context })} />
        <Options offers={matchOffers(setup)} value={value.options} set={(options) => set({ options })} />
        <div class="fields">
          <NumberField
            label="Seats"
            hint="They are shared among the jury's models."
            min={1}
            max={MOST_SEATS}
            placeholder={`${SEATS}`}
            value={value.seats}
            set={(seats) => set({ seats })}
          />
          <WebChoice value={value.web} set={(web) => set({ web })} />
        </div>
      </details>
    </Launch>
  );
}

/** A finished debate that this visitor has not met, drawn at random. It costs nothing. */
function StoredDebate() {
  const { value: drawn } = useLoad(async () => {
    const unmet = (await get<string[]>("api/hearings")).filter((id) => !hasMet(id));
    return unmet[Math.floor(Math.random() * unmet.length)];
  }, []);
  return drawn ? <a href={`#/arena/${drawn}`}>Or judge a debate that has been held already</a> : null;
}
