// The ways to reopen a decision: with an objection, a fact, documents, or other terms.
import { goToRun } from "../address";
import { isSite, send } from "../api";
import { Documents } from "../forms/Documents";
import { FormDialog, linesIn, TextField } from "../forms/fields";
import { useSavedForm } from "../forms/saved";
import { useRun } from "../live";
import { SecondLooks } from "../parts/Actions";
import { Card, type Parent } from "../parts/basics";
import type { Claim, DecideResult, Document, Reopening, RunRef, RunSummary } from "../types";

const [MAX_FACT, MAX_REASON] = [5_000, 2_000]; // Characters.

export const DECISIONS = ["decide", "solo", "panel"];

export const canReopen = ({ format, status }: RunSummary) =>
  !isSite && DECISIONS.includes(format) && status === "complete";

type Props = Parent<{
  label: string;
  name?: string;
  quiet?: boolean;
  added: Reopening;
  follow?: (run: RunRef) => void;
}>;

/** A saved form gives its `follow`, so that what was typed is kept until the new ruling is in. */
export function Reopen({ added, follow = goToRun, children, ...button }: Props) {
  const { result, keyless, is_older } = useRun();
  return (
    <FormDialog
      {...button}
      action="Reopen the decision"
      submit={() => send(`runs/${result.id}/reopen`, added).then(follow)}
    >
      {children}
      {is_older && <p class="clerk">The case has moved on since this run, so this will be a what-if.</p>}
      <small>
        {keyless
          ? "The embedded models sort the evidence again, and code gives the verdict."
          : "The advocates answer only what is new, and a fresh judge rules on the whole case."}{" "}
        The models and the budget are those of the earlier ruling, which stays in the history.
      </small>
    </FormDialog>
  );
}

export function Objection({ claim }: { claim: Claim }) {
  const { result, keyless } = useRun();
  return keyless || !canReopen(result) ? null : <ObjectionForm key={claim.id} claim={claim} />;
}

function ObjectionForm({ claim }: { claim: Claim }) {
  const form = useSavedForm(`objection/${useRun().result.id}/${claim.id}`, { reason: "", fact: "" });
  if (!form) return null;
  const { reason, fact } = form.value;
  const added = { objections: [{ claim: claim.id, reason }], facts: fact.trim() ? [fact] : [] };
  return (
    <Reopen label="Object" name={`Object to ${claim.id}`} quiet added={added} follow={form.follow}>
      <p>{claim.text}</p>
      <TextField
        label="What is wrong with it?"
        hint="The judge is not told whose objection it is."
        required
        rows={3}
        maxLength={MAX_REASON}
        value={reason}
        set={(reason) => form.set({ reason })}
      />
      <TextField
        label="A fact that shows it (optional)"
        hint="An objection is only argument. A fact becomes a source, marked as your statement."
        maxLength={MAX_FACT}
        value={fact}
        set={(fact) => form.set({ fact })}
      />
    </Reopen>
  );
}

function AddFact() {
  const form = useSavedForm(`fact/${useRun().result.case}`, { fact: "" });
  if (!form) return null;
  const { fact } = form.value;
  return (
    <Reopen label="Add a fact" added={{ facts: [fact] }} follow={form.follow}>
      <TextField
        label="What do you know?"
        hint="It becomes a source, marked as your statement."
        required
        rows={4}
        maxLength={MAX_FACT}
        value={fact}
        set={(fact) => form.set({ fact })}
      />
    </Reopen>
  );
}

function AddFile() {
  const form = useSavedForm(`files/${useRun().result.case}`, { documents: [] as Document[] });
  if (!form) return null;
  return (
    <Reopen label="Add a file" added={form.value} follow={form.follow}>
      <Documents value={form.value.documents} set={(documents) => form.set({ documents })} />
      <p class="soft">
        A changed file in the same folder becomes its new version. If only the name is the same, you are asked.
      </p>
    </Reopen>
  );
}

export function ReadFoldersAgain() {
  const { result, has_folders } = useRun();
  if (!has_folders || !canReopen(result)) return null;
  return (
    <Reopen label="Read the folders again" added={{}}>
      <p>The decision is reopened on the files that were added, changed or removed. If none were, nothing is spent.</p>
    </Reopen>
  );
}

function ChangeTerms() {
  const { id, criteria } = useRun<DecideResult>().result;
  const goals = criteria.flatMap(({ kind, text }) => (kind === "goal" ? text : [])).join("\n");
  const form = useSavedForm(`terms/${id}`, { options: "", require: "", goals, context: "" });
  if (!form) return null;
  const typed = form.value;
  const field = (name: keyof typeof typed, label: string, hint: string) => (
    <TextField {...{ label, hint }} value={typed[name]} set={(text) => form.set({ [name]: text })} />
  );
  const added = {
    options: linesIn(typed.options),
    require: linesIn(typed.require),
    goals: typed.goals === goals ? [] : linesIn(typed.goals),
    context: typed.context,
  };
  return (
    <Reopen label="Change the terms" added={added} follow={form.follow}>
      {field("options", "Further options", "One on each line. Each gets an advocate.")}
      {field("require", "Further requirements", "One on each line.")}
      {field("goals", "The goals", "One on each line, weightiest first.")}
      {field("context", "More about what you want", "It overrides what you said before.")}
    </Reopen>
  );
}

export function WaysToReopen() {
  const { result, keyless } = useRun();
  if (!canReopen(result)) return null;
  return (
    <Card title="Reopen it">
      <div class="actions">
        <AddFact />
        <AddFile />
        <ChangeTerms />
        <ReadFoldersAgain />
        <SecondLooks />
      </div>
      <small>{!keyless && "Or open a claim and press Object. "}The present answer stays in the history.</small>
    </Card>
  );
}
