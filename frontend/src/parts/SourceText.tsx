// A quotation in the text around it, with tables as tables.
import { useEffect, useRef } from "preact/hooks";
import type { Excerpt, Passage } from "../types";

export function SourceText({ passage, quote }: { passage?: Passage; quote: string }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [frame, mark] = [box.current!, box.current!.querySelector("mark, .quoted")];
    if (mark) frame.scrollTop += top(mark) - top(frame) - frame.clientHeight / 3;
  }, [passage]);
  const parts = passage?.parts?.length ? passage.parts : [passage ?? { before: "", quote, after: "" }];
  return (
    <div class="source" tabIndex={0} ref={box}>
      {parts.map((part) =>
        "rows" in part ? (
          <SourceTable {...part} />
        ) : (
          <div>
            {part.before}
            {part.quote && <mark>{part.quote}</mark>}
            {part.after}
          </div>
        ),
      )}
    </div>
  );
}

const top = (element: Element) => element.getBoundingClientRect().top;
const isFigure = (cell: string) => /^\P{L}*\d\P{L}*$/u.test(cell);

function SourceTable({ caption, columns, rows, omitted }: Excerpt) {
  const kinds = columns.map((_, n) => (rows.every(({ cells }) => !cells[n] || isFigure(cells[n])) ? "figure" : ""));
  return (
    <table>
      {caption && <caption>{caption}</caption>}
      {columns.some(Boolean) && (
        <thead>
          <tr>{columns.map((name, n) => (name ? <th class={kinds[n]}>{name}</th> : <td />))}</tr>
        </thead>
      )}
      <tbody>
        {rows.map(({ cells, quoted }) => (
          <tr class={quoted ? "quoted" : ""} aria-current={quoted}>
            {cells.map((cell, n) => (
              <td class={kinds[n]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
      {omitted > 0 && (
        <tfoot>
          <tr>
            <td colSpan={columns.length} class="soft">
              {rows.length.toLocaleString()} of {(rows.length + omitted).toLocaleString()} rows
            </td>
          </tr>
        </tfoot>
      )}
    </table>
  );
}
