// The files that have changed on the disk since the answer.
import { get, isSite, Refusal } from "../api";
import { ReadFoldersAgain } from "../decision/Reopen";
import { useLoad } from "../hooks";
import { useRun } from "../live";
import { Capped } from "../parts/basics";
import type { FolderChanges } from "../types";
import { counted, pathOf } from "../words";

const [REFRESH, SHOWN] = [15_000, 5];

export type Changes = { value?: FolderChanges; error?: Error };

export function useFolderChanges(): Changes {
  const { result, has_folders, is_older } = useRun();
  const isWatched = has_folders && !isSite && !is_older && !result.what_if;
  const load = async () => (isWatched ? get<FolderChanges>(`api/runs/${result.id}/changes`) : undefined);
  return useLoad(load, [result.id, isWatched], { every: isWatched ? REFRESH : 0 });
}

export function ChangedFiles({ changes: { value, error } }: { changes: Changes }) {
  const { sources } = useRun().result;
  if (error instanceof Refusal && error.status < 500) return <p class="stopped">{error.message}</p>;
  if (!value) return null;
  const lines = [
    ...value.edited.map((source) => `${pathOf(sources, source)} was edited.`),
    ...value.removed.map((source) => `${pathOf(sources, source)} was removed.`),
    ...value.added.map((path) => `${path} is new.`),
  ];
  if (!lines.length) return null;
  return (
    <div class="stopped row on-disk">
      <div>
        <b>{counted(lines.length, "file has", "files have")} changed since this answer.</b>
        <Capped items={lines} most={SHOWN}>
          {(line) => <p>{line}</p>}
        </Capped>
      </div>
      <ReadFoldersAgain />
    </div>
  );
}
