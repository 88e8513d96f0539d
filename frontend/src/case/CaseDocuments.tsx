// A case's documents, and what became of each.
import { isSite, send } from "../api";
import { canReopen } from "../decision/Reopen";
import { useSetup } from "../forms/casting";
import { useRun } from "../live";
import { ActionButton, Badge, Capped, Card } from "../parts/basics";
import { CLUTTER } from "../parts/Caveats";
import { SourceLink, useIsStruck } from "../source/SourceLink";
import { counted, fileName, isWeb, pathOf } from "../words";
import type { Changes } from "./ChangedFiles";

const SHOWN = 6;

type Entry = { source: string; name: string; state: string; note: string };

function useEntries({ value: onDisk }: Changes): Entry[] {
  const [{ result }, isStruck] = [useRun(), useIsStruck()];
  const { read, skipped, unseen, replaced } = result.sources;
  const entries = read.map(({ source, title, date }): Entry => {
    const name = pathOf(result.sources, source);
    const successor = replaced.find(({ old }) => old === source)?.new;
    if (isStruck(source)) return { source, name, state: "struck", note: "It weighs nothing." };
    if (onDisk?.edited.includes(source)) return { source, name, state: "changed", note: "Edited since it was read." };
    if (onDisk?.removed.includes(source)) return { source, name, state: "removed", note: "No longer in its folder." };
    if (successor) return { source, name, state: "replaced", note: `By ${pathOf(result.sources, successor)}.` };
    if (unseen.includes(source) && result.status === "complete")
      return { source, name, state: "unseen", note: "It was read, but shown to no model." };
    return { source, name, state: "read", note: [!isWeb(source) && title, date].filter(Boolean).join(" · ") };
  });
  return [
    ...skipped
      .filter(({ source }) => !CLUTTER.test(source))
      .map(({ source, reason }) => ({
        source,
        name: fileName(source),
        state: "skipped",
        note: `Not read: ${reason}.`,
      })),
    ...entries.filter(({ state }) => state !== "read"),
    ...entries.filter(({ state }) => state === "read"),
  ];
}

export function CaseDocuments({ changes }: { changes: Changes }) {
  const entries = useEntries(changes);
  const { unnamed } = useRun().result.sources;
  const uncited = unnamed ? unnamed.read + unnamed.skipped : 0;
  const total = entries.length + uncited;
  return (
    <Card title={total ? counted(total, "document") : "No documents"} aside={!isSite && <Adding />}>
      {entries.length > 0 && (
        <div class="shelf">
          <Capped items={entries} most={SHOWN}>
            {({ source, name, state, note }) => (
              <div key={source}>
                {isWeb(source) ? <SourceLink source={source} /> : <span>{name}</span>}
                {!isSite && state !== "skipped" && <Erase source={source} name={name} />}
                <small>
                  {state !== "read" && <Badge word={state} tone="warn" />} {note}
                </small>
              </div>
            )}
          </Capped>
        </div>
      )}
      {uncited > 0 && <p class="soft">This site does not name the {counted(uncited, "file")} that nothing cites.</p>}
    </Card>
  );
}

function Erase({ source, name }: { source: string; name: string }) {
  const { result, restart } = useRun();
  const erase = async () => {
    const warning = "Its text, the claims taken from it and the prompts that held it are deleted from the store.";
    if (!confirm(`Erase ${name} for good?\n\n${warning}`)) return;
    await send(`runs/${result.case}?${new URLSearchParams({ source })}`, {}, "DELETE");
    restart();
  };
  return (
    <ActionButton class="quiet" aria-label={`Erase ${name}`} action={erase}>
      Erase
    </ActionButton>
  );
}

/** A run that cannot be reopened with a file is played again, from its case. */
function Adding() {
  const [{ result }, { formats }] = [useRun(), useSetup()];
  if (canReopen(result) || result.status !== "complete" || !formats.some(({ name }) => name === result.format))
    return null;
  return <a href={`#/start/${result.case}/${result.format}`}>Add a file</a>;
}
