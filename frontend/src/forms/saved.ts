// What was typed and uploaded in a form. This browser keeps it until a run from it has finished.
import { clear, delMany, getMany, setMany } from "idb-keyval";
import { useEffect, useState } from "preact/hooks";
import { goToRun } from "../address";
import { get, Refusal } from "../api";
import type { Result } from "../types";

export interface SavedForm<T> {
  value: T;
  set: (changes: Partial<T>) => void;
  discard: () => void;
  /** Go to the run that was started from it. */
  follow: (run: { id: string }) => void;
}

/** Use the browser's storage, and ignore a refusal, since the form works without it. */
async function quietly<T>(work: () => Promise<T>) {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

export const discardSavedForms = () => quietly(clear);

const isDone = (id: string) =>
  get<Result>(`api/runs/${id}`).then(
    (run) => run.status === "complete",
    (error) => error instanceof Refusal && error.status === 404,
  );

/** Give a form's fields, once the stored ones are read. Each is stored alone, so typing never rewrites the uploads. */
export function useSavedForm<T extends object>(form: string, blank: T): SavedForm<T> | undefined {
  const [value, setValue] = useState<T>();
  const fields = Object.keys(blank);
  const key = (name: string) => `${form}/${name}`;
  const keys = ["run", ...fields].map(key);
  const store = (changes: object) =>
    quietly(() => setMany(Object.entries(changes).map(([name, changed]) => [key(name), changed])));

  function discard() {
    setValue(blank);
    quietly(() => delMany(keys));
  }
  function set(changes: Partial<T>) {
    setValue((now) => ({ ...now!, ...changes }));
    store({ ...changes, run: null });
  }
  async function restore() {
    const [run, ...stored] = (await quietly(() => getMany(keys))) ?? [];
    if (run && (await isDone(run))) return discard();
    const kept = fields.map((name, n) => [name, stored[n]]).filter(([, saved]) => saved != null);
    setValue({ ...blank, ...Object.fromEntries(kept) });
  }
  useEffect(() => void restore(), []);

  return value && { value, set, discard, follow: (run) => store({ run: run.id }).then(() => goToRun(run)) };
}
