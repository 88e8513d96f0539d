// The form for a new question, or for going on from the case of an earlier run.
import { useChoices } from "../address";
import { get } from "../api";
import { DECISIONS } from "../decision/Reopen";
import { castOf, isEmbedded, ModelChoice, RoleChoices, UNNAMED, useSetup } from "../forms/casting";
import { Documents } from "../forms/Documents";
import { linesIn, TextField } from "../forms/fields";
import { LAUNCH, Launch } from "../forms/Launch";
import { DraftFile, type Listed, ListFile } from "../forms/OneFile";
import { Options, optionsIn, type Typed, WebChoice } from "../forms/Options";
import { useSavedForm } from "../forms/saved";
import { useLoad, useTitle } from "../hooks";
import { Waiting } from "../parts/basics";
import { choicesIn, isChoice, Lists, Pauses } from "../start/Choices";
import { ExampleOffer } from "../start/Example";
import { Kinds } from "../start/Kinds";
import type { Document, Example, Given, Result } from "../types";
import { counted, MAX_QUESTION, shorten } from "../words";

const MAX_CLAIMS = 500_000; // Characters.
const TITLE = 80; // Characters of the first claim that a check's title quotes.
const LABELS: Record<string, string> = { check: "Claims, one on each line", plan: "The task" };

/** A check takes a claim on each line, or a file of them. */
function claimsIn(typed: string, file: Listed<Given>) {
  const claims = file?.rows ?? linesIn(typed).map((claim, n) => ({ id: n + 1, claim }));
  if (claims.length < 2 && !file) return { question: typed };
  const opening = shorten(claims[0]?.claim ?? "", TITLE);
  const question = file
    ? `Check of ${counted(claims.length, "claim")} in ${file.name}`
    : `Check of “${opening}” and ${counted(claims.length - 1, "other claim")}`;
  return { question, options: { claims } };
}

/** What the server takes a blank question to mean, where the earlier question's own words would not do. */
function impliedQuestion(origin: Result | undefined, format: string) {
  if (format === "plan" && DECISIONS.includes(origin?.format ?? "")) return "Carry out what was decided";
  if (format === "check" && origin?.format === "check") return "The same claims again";
  return undefined;
}

export function StartFrom({ id, format }: { id: string; format?: string }) {
  const { value: origin, error } = useLoad(() => get<Result>(`api/runs/${encodeURIComponent(id)}`), [id]);
  return origin ? <Start from={id} origin={origin} kind={format} /> : <Waiting error={error} />;
}

/** `from` is the id of a case or of a run, and `origin` the result that it stands for. */
export function Start({ from, origin, kind = "decide" }: { from?: string; origin?: Result; kind?: string }) {
  const setup = useSetup();
  const [{ replaces }] = useChoices("replaces");
  const earlier =
    origin && [origin.cast.judge, ...Object.values(origin.cast)].find((model) => setup.models.includes(model!));
  const isAskedAgain = !impliedQuestion(origin, kind) && (kind !== "plan" || origin?.format === "plan");
  const form = useSavedForm(origin ? `from/${origin.id}/${kind}` : "start", {
    ...LAUNCH,
    format: kind,
    question: origin && isAskedAgain ? origin.question : "",
    context: "",
    model: earlier ?? setup.models[0] ?? UNNAMED,
    web: "",
    roles: {} as Record<string, string>,
    options: {} as Typed,
    claims: null as Listed<Given>,
    audited: null as Document | null,
  });
  useTitle("Start");
  if (!form) return null;

  const { value, set } = form;
  const format = setup.formats.find(({ name }) => name === value.format) ?? setup.formats[0]!;
  const isCheck = format.name === "check";
  const audited = isCheck ? value.audited : null;
  const implied = impliedQuestion(origin, format.name);
  const roles = castOf(format.roles, value.roles);
  const options = { value: { confirm: "on", ...value.options }, set: (options: Typed) => set({ options }) };
  const body = {
    format: format.name,
    from_run: from,
    ...(replaces && { replaces: [replaces] }),
    question: value.question,
    context: value.context,
    // The default model is left unnamed, so that the operator's own casting of roles still holds.
    model: value.model === setup.default_model ? null : value.model,
    web: (setup.web && value.web) || null,
    roles,
    options: optionsIn(format.options, options.value),
    ...(isCheck && (audited ? { question: "", draft: audited } : claimsIn(value.question, value.claims))),
  };
  const fill = ({ options, require, ...example }: Example) =>
    set({ ...example, format: "decide", options: { options: options.join("\n"), require: require.join("\n") } });
  return (
    <Launch
      form={form}
      body={body.question.trim() || implied || audited ? body : undefined}
      models={[value.model, ...Object.values(roles)]}
      lead={origin ? <Inherited origin={origin} /> : <Welcome fill={fill} />}
      side={
        <>
          <ModelChoice label="Model" value={value.model} set={(model) => set({ model })} />
          {isEmbedded(value.model) && (
            <small>
              The embedded models need no key, but cannot join two files or do a sum. For a decision that matters,{" "}
              <a href="#/models">choose a capable model</a>.
            </small>
          )}
          <WebChoice value={value.web} set={(web) => set({ web })} />
          <Pauses offers={format.options} {...options} />
        </>
      }
    >
      {!(isCheck && value.claims) && !audited && (
        <TextField
          label={LABELS[format.name] ?? "Your question"}
          class="question"
          required={!implied}
          placeholder={implied}
          maxLength={isCheck ? MAX_CLAIMS : MAX_QUESTION}
          value={value.question}
          set={(question) => set({ question })}
        />
      )}
      {isCheck && !audited && <ListFile noun="claim" value={value.claims} set={(claims) => set({ claims })} />}
      {isCheck && !value.claims && <DraftFile value={audited} set={(audited) => set({ audited })} />}
      <Documents value={value.documents} set={(documents) => set({ documents })} />
      <Kinds value={format.name} set={(format) => set({ format, options: choicesIn(value.options) })} />
      <TextField
        label={`${origin ? "Further" : "Your"} goals and constraints (optional)`}
        value={value.context}
        set={(context) => set({ context })}
      />
      <Lists offers={format.options} {...options} />
      <details>
        <summary>Settings and roles</summary>
        <Options offers={format.options.filter((offer) => !isChoice(offer))} {...options} />
        <RoleChoices
          roles={format.roles}
          blank={() => "The run's model"}
          value={value.roles}
          set={(roles) => set({ roles })}
        />
      </details>
    </Launch>
  );
}

const Welcome = ({ fill }: { fill: (example: Example) => void }) => (
  <>
    <h1>What is the question?</h1>
    <p class="soft">Models argue it from your documents, and code checks every quotation and figure.</p>
    <ExampleOffer use={fill} />
  </>
);

const Inherited = ({ origin }: { origin: Result }) => (
  <>
    <h1>Go on from a case</h1>
    <a href={`#/cases/${origin.case}`}>{origin.question}</a>
    <p class="soft">
      Its documents, goals and standing claims come along, so add only what is new. The same question keeps its options
      and criteria.
    </p>
  </>
);
