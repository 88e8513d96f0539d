// A quotation in the text around it, with tables as tables.
import { useEffect, useRef } from "preact/hooks";
import type { Evidence, Input, Passage } from "../types";
import { SourceTable } from "./SourceTable";

export function SourceText({ passage, evidence, input }: { passage?: Passage; evidence: Evidence; input?: Input }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [frame, mark] = [box.current!, box.current!.querySelector("mark, [aria-current=true]")];
    if (mark) frame.scrollTop += top(mark) - top(frame) - frame.clientHeight / 2;
    const cell = frame.querySelector("table mark");
    if (cell) frame.scrollLeft += middle(cell) - middle(frame);
  }, [passage]);
  const all = passage?.parts?.length ? passage.parts : [passage ?? { before: "", quote: evidence.quote, after: "" }];
  // The neighbours of an input's table, such as other options' sheets, could be taken for it.
  const tables = input ? all.filter((part) => "rows" in part && part.rows.some((row) => row.quoted)) : [];
  const parts = tables.length ? tables : all;
  return (
    <div class="source" tabIndex={0} ref={box}>
      {parts.map((part) =>
        "rows" in part ? (
          <SourceTable table={part} evidence={evidence} input={input} />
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

const middle = (element: Element) => {
  const { left, width } = element.getBoundingClientRect();
  return left + width / 2;
};
const top = (element: Element) => element.getBoundingClientRect().top;
