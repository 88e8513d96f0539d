import { useLayoutEffect } from "preact/hooks";
import { useAction } from "../hooks";
import { Capped, Problem } from "../parts/basics";
import type { Document } from "../types";
import { counted } from "../words";
import { useSetup } from "./casting";
import { type Controlled, withoutReload } from "./fields";
import { chosenIn, droppedIn, encode, type Found, sizeOf } from "./uploads";

const MOST_FILES = 1_000;

export function Documents({ value, set }: Controlled<Document[]>) {
  const limit = useSetup().max_upload_bytes;
  const { act, error, clear } = useAction();
  useLayoutEffect(clear, [value]);
  const add = (finding: Found[] | Promise<Found[]>) =>
    act(async () => {
      const found = await finding;
      if (found.length + value.length > MOST_FILES) throw new Error(`Add at most ${counted(MOST_FILES, "file")}.`);
      if (found.reduce((sum, { file }) => sum + file.size, sizeOf(value)) > limit)
        throw new Error(`The documents are over this server's limit of ${limit / 1e6} MB.`);
      const added = await Promise.all(found.map(encode));
      set([
        ...value.filter((old) => !added.some(({ name, base64 }) => name === old.name && base64 === old.base64)),
        ...added,
      ]);
    });
  const choose = (event: Event) => add(chosenIn(event.currentTarget as HTMLInputElement));
  return (
    <div class="stack">
      <label class="drop" onDrop={withoutReload((event) => add(droppedIn(event.dataTransfer!)))}>
        <b>Add documents</b>
        <small>
          Drop files or a whole folder: PDF, Office, email, web pages, tables, text or code. Up to {limit / 1e6} MB.
        </small>
        <input type="file" multiple onChange={choose} />
      </label>
      <div class="row">
        <label class="chooser">
          Choose a folder
          <input type="file" ref={(input) => input?.setAttribute("webkitdirectory", "")} onChange={choose} />
        </label>
        {value.length > 1 && (
          <button type="button" class="quiet" onClick={() => set([])}>
            Remove all {value.length}
          </button>
        )}
      </div>
      <Problem error={error} />
      <div class="tags">
        <Capped items={value} most={20}>
          {(upload) => (
            <button
              type="button"
              class="chip"
              aria-label={`Remove ${upload.name}`}
              onClick={() => set(value.filter((other) => other !== upload))}
            >
              {upload.name} ×
            </button>
          )}
        </Capped>
      </div>
    </div>
  );
}
