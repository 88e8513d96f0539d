// A draft's own text, with each statement marked and what was found beside it.
import { useMemo } from "preact/hooks";
import { Capped } from "../parts/basics";
import type { Checked, DraftText } from "../types";
import { Finding, TONES, verdictOf } from "./Finding";

const MOST = 300; // Paragraphs at first.

interface Paragraph {
  pieces: { text: string; statement?: Checked }[];
  isHeading: boolean;
}

/** Cut the text at each statement's ends, and at each line break outside a statement. Offsets count code points. */
function paragraphsOf({ text, headings }: DraftText, statements: Checked[]) {
  const characters = [...text];
  const paragraphs: Paragraph[] = [];
  let position = 0;
  const open = () => {
    const hashes = /^#{1,6} /.exec(characters.slice(position, position + 7).join(""))?.[0].length ?? 0; // Markdown's.
    const isHeading = hashes > 0 || headings.some(([start, end]) => start <= position && position < end);
    paragraphs.push({ pieces: [], isHeading });
  };
  const addUpTo = (end: number, statement?: Checked) => {
    const passed = characters.slice(position, end).join("");
    for (const part of statement ? [passed] : passed.split(/(\n)/)) {
      position += [...part].length;
      if (part === "\n") open();
      else if (part) paragraphs.at(-1)!.pieces.push({ text: part, statement });
    }
  };
  open();
  for (const statement of statements.toSorted((a, b) => a.start! - b.start!)) {
    addUpTo(statement.start!);
    addUpTo(statement.end!, statement);
  }
  addUpTo(characters.length);
  return paragraphs.filter(({ pieces }) => pieces.some((piece) => piece.text.trim()));
}

type Props = { draft: DraftText; statements: Checked[]; only?: (statement: Checked) => boolean };

/** With `only`, other statements are not marked, and a paragraph that then has no mark is left out. */
export function MarkedDraft({ draft, statements, only }: Props) {
  const paragraphs = useMemo(() => paragraphsOf(draft, statements), [draft, statements]);
  const isMarked = (statement?: Checked): statement is Checked => !!statement && (!only || only(statement));
  const markedIn = ({ pieces }: Paragraph) => pieces.map((piece) => piece.statement).filter(isMarked);
  return (
    <div class="audit">
      <Capped items={only ? paragraphs.filter((paragraph) => markedIn(paragraph).length) : paragraphs} most={MOST}>
        {(paragraph) => (
          <div class="paragraph">
            <p class={paragraph.isHeading ? "heading" : ""}>
              {paragraph.pieces.map(({ text, statement }) =>
                isMarked(statement) ? <Mark text={text} statement={statement} /> : text,
              )}
            </p>
            <div class="stack">
              {markedIn(paragraph).map((statement) => (
                <Finding checked={statement} beside />
              ))}
            </div>
          </div>
        )}
      </Capped>
    </div>
  );
}

const Mark = ({ text, statement }: { text: string; statement: Checked }) => (
  <>
    <mark class={TONES[statement.label]}>{text}</mark>
    <button
      class={`tie ${TONES[statement.label]}`}
      aria-label={`${statement.id}: ${verdictOf(statement)}`}
      onClick={() => document.getElementById(`finding-${statement.id}`)!.focus()}
    >
      {statement.id}
    </button>
  </>
);
