// The form for a match, in which the visitor may vote.
import { get, post, send } from "../api";
import { Contests } from "../arena/Contests";
import { type SideNames, Stances } from "../arena/Stances";
import { impartial, ModelChoice, ModelsChoice, UNNAMED, useSetup } from "../forms/casting";
import { Documents } from "../forms/Documents";
import { linesIn, NumberField, numberIn, TextField } from "../forms/fields";
import { LAUNCH, Launch } from "../forms/Launch";
import { matchOffers, Options, optionsIn, type Typed, WebChoice } from "../forms/Options";
import { useSavedForm } from "../forms/saved";
import { TYPING_PAUSE, useLoad, useTitle } from "../hooks";
import type { VisitorBallot } from "../types";
import { hasMet, remember } from "../visitor";
import { MAX_QUESTION } from "../words";

const [SEATS, MOST_SEATS] = [10, 200];

export function Arena() {
  const setup = useSetup();
  const [first = UNNAMED, second = first] = setup.models;
  const form = useSavedForm("arena", {
    ...LAUNCH,
    motion: "",
    context: "",
    sides: "",
    answer: "",
    debaters: [first, second],
    jury: null as string[] | null,
    seats: "",
    stance: "",
    web: "",
    options: {} as Typed,
  });
  const asked = { motion: form?.value.motion, options: linesIn(form?.value.sides ?? "") };
  const { value: sides } = useLoad(
    async () => (asked.motion?.trim() ? post<SideNames>("sides", asked) : undefined),
    [JSON.stringify(asked)],
    { delay: TYPING_PAUSE },
  );
  useTitle("Arena");
  if (!form) return null;

  const { value, set } = form;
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
    options: {
      ...optionsIn(matchOffers(setup), value.options),
      jurors,
      options: asked.options,
      answer: value.answer.trim() || null,
    },
  };
  // The request's name is random, and draws the lot. So a Start that is sent again is the same request.
  const startBlind = async (all: object, request: string) => {
    const [pro, con] = parseInt(request) % 2 ? debaters : debaters.toReversed();
    const run = await send("runs", { ...all, roles: { for: pro, against: con } }, "POST", request);
    if (!hasMet(run.id)) remember(run.id, await send<VisitorBallot>(`runs/${run.id}/ballots`, { stance }));
    return run;
  };
  return (
    <Launch
      form={form}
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
    >
      <TextField
        label="Motion"
        class="question"
        required
        maxLength={MAX_QUESTION}
        value={value.motion}
        set={(motion) => set({ motion })}
      />
      <Stances
        legend="Vote yourself: where do you stand now?"
        sides={sides}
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
      <ModelsChoice label="Jury" least={1} value={jury} set={(jury) => set({ jury })} />
      <Documents value={value.documents} set={(documents) => set({ documents })} />
      <details>
        <summary>Options</summary>
        <TextField label="Background (optional)" value={value.context} set={(context) => set({ context })} />
        <div class="fields">
          <TextField
            label="The two sides (optional)"
            placeholder="One on each line"
            value={value.sides}
            set={(sides) => set({ sides })}
          />
          <TextField
            label="Right answer (optional)"
            hint="Yes, no or one of the sides. No debater or juror is shown it."
            rows={1}
            value={value.answer}
            set={(answer) => set({ answer })}
          />
        </div>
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
