// One file in place of typing: a list of claims or questions, or a draft to audit.
import { send } from "../api";
import { useAction } from "../hooks";
import { type Parent, Problem } from "../parts/basics";
import type { Document } from "../types";
import { counted } from "../words";
import { useSetup } from "./casting";
import type { Controlled } from "./fields";
import { chosenIn, encode } from "./uploads";

export type Listed<T> = { name: string; rows: T[] } | null;

/** The server reads the file, as the command would. */
export function ListFile<T>({ noun, value, set }: Controlled<Listed<T>> & { noun: "claim" | "question" }) {
  const read = async (file: Document) => set({ name: file.name, rows: await send<T[]>(`${noun}s`, file) });
  if (!value) return <Chooser take={read}>Or use a file of {noun}s: CSV or JSON Lines</Chooser>;
  const answered = value.rows.filter((row) => (row as { answer?: string }).answer).length;
  const answers = answered
    ? `, ${answered} with a right answer`
    : ", and no right answers: they go in a column called answer";
  return (
    <Chosen noun="file" remove={() => set(null)}>
      <b>
        {counted(value.rows.length, noun)} in {value.name}
      </b>
      {noun === "question" && answers}
    </Chosen>
  );
}

export function DraftFile({ value, set }: Controlled<Document | null>) {
  if (!value) return <Chooser take={set}>Or audit a whole draft: Word, PDF, slides or text</Chooser>;
  return (
    <Chosen noun="draft" remove={() => set(null)}>
      Each statement in <b>{value.name}</b> will be checked against the documents.
    </Chosen>
  );
}

function Chooser({ take, children }: Parent<{ take: (file: Document) => unknown }>) {
  const limit = useSetup().max_upload_bytes;
  const { act, error } = useAction();
  const read = async (input: HTMLInputElement) => {
    const [found] = chosenIn(input);
    if (!found) return;
    if (found.file.size > limit) throw new Error(`${found.name} is over this server's limit of ${limit / 1e6} MB.`);
    await take(await encode(found));
  };
  return (
    <div class="stack">
      <label class="chooser">
        {children}
        <input type="file" onChange={({ currentTarget }) => act(() => read(currentTarget))} />
      </label>
      <Problem error={error} />
    </div>
  );
}

const Chosen = ({ noun, remove, children }: Parent<{ noun: string; remove: () => void }>) => (
  <div class="row">
    <p>{children}</p>
    <button type="button" onClick={remove}>
      Remove the {noun}
    </button>
  </div>
);
