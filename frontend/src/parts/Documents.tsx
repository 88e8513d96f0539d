import { useAction } from "../hooks";
import type { Document } from "../types";
import { Problem } from "./basics";
import { useSetup } from "./casting";

const bytes = (uploads: Document[]) => uploads.reduce((sum, each) => sum + (each.base64!.length * 3) / 4, 0);

const read = (file: File) =>
  new Promise<Document>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: `${reader.result}`.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, choose the files in it.`));
    reader.readAsDataURL(file);
  });

export function Documents({ value, set }: { value: Document[]; set: (uploads: Document[]) => void }) {
  const limit = useSetup().max_upload_bytes;
  const { act, error } = useAction();
  const add = (input: HTMLInputElement) =>
    act(async () => {
      const files = [...(input.files ?? [])];
      input.value = "";
      if (files.reduce((sum, file) => sum + file.size, bytes(value)) > limit)
        throw new Error(`The documents are over this server's limit of ${limit / 1e6} MB.`);
      const added = await Promise.all(files.map(read));
      set([
        ...value.filter((old) => !added.some((each) => each.name === old.name && each.base64 === old.base64)),
        ...added,
      ]);
    });
  return (
    <div>
      <label class="drop">
        <b>Add documents</b>
        <small>Drop or choose text, Markdown, PDF, DOCX, HTML, CSV or JSON Lines, up to {limit / 1e6} MB.</small>
        <input type="file" multiple onChange={(event) => add(event.currentTarget)} />
      </label>
      <Problem error={error} />
      <div class="tags">
        {value.map((each) => (
          <button
            type="button"
            class="chip"
            aria-label={`Remove ${each.name}`}
            onClick={() => set(value.filter((other) => other !== each))}
          >
            {each.name} ×
          </button>
        ))}
      </div>
    </div>
  );
}
