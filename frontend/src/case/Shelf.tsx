// A case's documents, and what became of each.
import { isSite } from "../api";
import { canReopen, Files } from "../decision/Reopen";
import { useRun } from "../live";
import { Badge, Capped, Card } from "../parts/basics";
import { useSetup } from "../parts/casting";
import { CLUTTER } from "../parts/Caveats";
import { useIsStruck } from "../parts/SourceLink";
import { counted, fileName, pathOf } from "../words";

const SHOWN = 20;

type Entry = { name: string; state: string; note: string };

function useEntries(): Entry[] {
  const [{ result }, isStruck] = [useRun(), useIsStruck()];
  const { read, skipped, unseen, replaced } = result.sources;
  const entries = read.map(({ source, title, date }): Entry => {
    const name = pathOf(result.sources, source);
    const successor = replaced.find((each) => each.old === source)?.new;
    if (isStruck(source)) return { name, state: "struck", note: "It weighs nothing." };
    if (successor) return { name, state: "replaced", note: `By ${pathOf(result.sources, successor)}.` };
    if (unseen.includes(source) && result.status === "complete")
      return { name, state: "unseen", note: "It was read, but shown to no model." };
    return { name, state: "read", note: [title, date].filter(Boolean).join(" · ") };
  });
  return [
    ...skipped
      .filter(({ source }) => !CLUTTER.test(source))
      .map(({ source, reason }) => ({ name: fileName(source), state: "skipped", note: `Not read: ${reason}.` })),
    ...entries.filter((each) => each.state !== "read"),
    ...entries.filter((each) => each.state === "read"),
  ];
}

export function Shelf() {
  const entries = useEntries();
  const { unnamed } = useRun().result.sources;
  const uncited = unnamed ? unnamed.read + unnamed.skipped : 0;
  const total = entries.length + uncited;
  return (
    <Card title={total ? counted(total, "document") : "No documents"} aside={!isSite && <Adding />}>
      {entries.length > 0 && (
        <div class="shelf">
          <Capped items={entries} most={SHOWN}>
            {({ name, state, note }) => (
              <div>
                <span>{name}</span>
                <Badge word={state} tone={state === "read" ? "" : "warn"} />
                {note && <small>{note}</small>}
              </div>
            )}
          </Capped>
        </div>
      )}
      {uncited > 0 && <p class="soft">This site does not name the {counted(uncited, "file")} that nothing cites.</p>}
    </Card>
  );
}

/** A decision is reopened with the file. Any other run is played again, from its case. */
function Adding() {
  const [{ result }, { formats }] = [useRun(), useSetup()];
  if (canReopen(result)) return <Files />;
  if (result.status !== "complete" || !formats.some((each) => each.name === result.format)) return null;
  return <a href={`#/start/${result.id}/${result.format}`}>Add a file</a>;
}
