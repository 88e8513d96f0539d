import { send } from "../api";
import { useAction } from "../hooks";
import { chosenIn, encode } from "../uploads";
import { counted } from "../words";
import { Problem } from "./basics";
import type { Controlled } from "./forms";

export type Listed<T> = { name: string; rows: T[] } | null;

/** A file of claims or questions, in place of typing them. The server reads it, as the command would. */
export function ListFile<T>({ noun, value, set }: Controlled<Listed<T>> & { noun: "claim" | "question" }) {
  const { act, error } = useAction();
  const read = (input: HTMLInputElement) =>
    act(async () => {
      const [found] = chosenIn(input);
      if (found)
        set({
          name: found.name,
          rows: await send<T[]>(`${noun}s`, await encode(found)),
        });
    });
  const answered = value?.rows.filter((row) => (row as { answer?: string }).answer).length;
  const answers = answered
    ? `, ${answered} with a right answer`
    : ", and no right answers: they go in a column called answer";
  return value ? (
    <div class="row">
      <p>
        <b>
          {counted(value.rows.length, noun)} in {value.name}
        </b>
        {noun !== "claim" && answers}
      </p>
      <button type="button" onClick={() => set(null)}>
        Remove the file
      </button>
    </div>
  ) : (
    <div class="stack">
      <label class="chooser">
        Or use a file of {noun}s: CSV or JSON Lines
        <input type="file" onChange={(event) => read(event.currentTarget)} />
      </label>
      <Problem error={error} />
    </div>
  );
}
