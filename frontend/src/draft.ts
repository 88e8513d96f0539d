// What was typed and uploaded in a form. This browser keeps it until a run from it has finished.
import { clear, delMany, getMany, setMany } from "idb-keyval";
import { useEffect, useState } from "preact/hooks";
import { goToRun } from "./address";
import { get, Refusal } from "./api";
import type { Result } from "./types";

export interface Draft<T> {
  value: T;
  set: (changes: Partial<T>) => void;
  discard: () => void;
  /** Go to the run that was started from it. */
  follow: (run: { id: string }) => void;
}

/** A browser that refuses storage still has a working form. */
const quietly = <T>(work: () => Promise<T>) =>
  Promise.resolve()
    .then(work)
    .catch(() => undefined);

export const discardDrafts = () => quietly(clear);

const isDone = (id: string) =>
  get<Result>(`api/runs/${id}`).then(
    (run) => run.status === "complete",
    (error) => error instanceof Refusal && error.status === 404,
  );

/** Undefined until the stored one has been read. Each field is stored alone, so typing never rewrites the uploads. */
export function useDraft<T extends object>(form: string, blank: T): Draft<T> | undefined {
  const [value, setValue] = useState<T>();
  const names = ["run", ...Object.keys(blank)];
  const key = (name: string) => `${form}/${name}`;
  const store = (changes: object) =>
    quietly(() => setMany(Object.entries(changes).map(([name, each]) => [key(name), each])));
  const discard = () => (setValue(blank), quietly(() => delMany(names.map(key))));

  useEffect(() => {
    quietly(() => getMany(names.map(key))).then(async (stored = []) => {
      if (stored[0] && (await isDone(stored[0]))) return discard();
      const kept = names.map((name, n) => [name, stored[n]]).filter(([name, each]) => name !== "run" && each != null);
      setValue({ ...blank, ...Object.fromEntries(kept) });
    });
  }, []);

  return (
    value && {
      value,
      set: (changes) => (setValue((now) => ({ ...now!, ...changes })), store({ ...changes, run: null })),
      discard,
      follow: (run) => store({ run: run.id }).then(() => goToRun(run)),
    }
  );
}
