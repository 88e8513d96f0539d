import { useAction } from "../hooks";
import { Problem } from "../parts/basics";
import { useSetup } from "../parts/casting";
import type { Controlled } from "../parts/forms";
import type { Document } from "../types";
import { chosenIn, encode } from "../uploads";

/** A draft to audit, in place of typed claims. */
export function DraftFile({ value, set }: Controlled<Document | null>) {
  const limit = useSetup().max_upload_bytes;
  const { act, error } = useAction();
  const read = (input: HTMLInputElement) =>
    act(async () => {
      const [found] = chosenIn(input);
      if (!found) return;
      if (found.file.size > limit) throw new Error(`${found.name} is over this server's limit of ${limit / 1e6} MB.`);
      set(await encode(found));
    });
  return value ? (
    <div class="row">
      <p>
        Each statement in <b>{value.name}</b> will be checked against the documents.
      </p>
      <button type="button" onClick={() => set(null)}>
        Remove the draft
      </button>
    </div>
  ) : (
    <div class="stack">
      <label class="chooser">
        Or audit a whole draft: Word, PDF, slides or text
        <input type="file" onChange={(event) => read(event.currentTarget)} />
      </label>
      <Problem error={error} />
    </div>
  );
}
