import type { Sources } from "../types";
import { counted, fileName, pathOf, sourceName } from "../words";
import { Capped } from "./basics";
import { Linked } from "./Linked";

const SHOWN = 5;

/** Hidden files and lock files, which nobody expects to be read. */
export const CLUTTER = /(^|[/\\])(\.|~\$)[^/\\]*$/;

/** A site counts the files that nothing cites, and does not name them. */
const unnamed = (count = 0) => (count ? [counted(count, "uncited file")] : []);

const percent = (share: number) => (share < 0.01 ? "under 1%" : `${Math.min(99, Math.round(100 * share))}%`);

/** A reader's notice begins with the file's whole path. */
function withShortPath(notice: string, sources: Sources) {
  const file = sources.read.find(({ source }) => notice.startsWith(`In ${source}:`));
  return file ? notice.replace(file.source, () => pathOf(sources, file.source)) : notice;
}

/** What was not read, and every warning. These stand beside an answer or an estimate, never folded away. */
export function Caveats({ sources, notices }: { sources: Sources; notices: string[] }) {
  const skipped = sources.skipped.filter(({ source }) => !CLUTTER.test(source));
  const groups = Object.entries({
    "Not read": [
      ...skipped.map(({ source, reason }) => `${fileName(source)}: ${reason}.`),
      ...unnamed(sources.unnamed?.skipped),
    ],
    "Read, but shown to no model": [
      ...sources.unseen.map((source) => sourceName(sources, source)),
      ...unnamed(sources.unnamed?.unseen),
    ],
    "Seen in part": Object.entries(sources.coverage)
      .filter(([, share]) => share > 0 && share < 1)
      .map(([source, share]) => `The models saw ${percent(share)} of ${sourceName(sources, source)}.`),
    Replaced: sources.replaced.map((pair) => `${pathOf(sources, pair.old)}, by ${pathOf(sources, pair.new)}`),
    Note: notices.map((notice) => withShortPath(notice, sources)),
  }).filter(([, lines]) => lines.length);
  if (!groups.length) return null;
  return (
    <div class="caveats">
      {groups.map(([label, lines]) => (
        <div>
          <b>{label}</b>
          <Capped items={lines} most={label === "Note" ? 4 * SHOWN : SHOWN}>
            {(line) => (
              <p>
                <Linked text={line} />
              </p>
            )}
          </Capped>
        </div>
      ))}
    </div>
  );
}
