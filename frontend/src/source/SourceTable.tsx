// Some rows of a source's table, under their headings, with the quoted row and the cited cells marked.
import type { Evidence, Excerpt, Input } from "../types";

const isFigure = (cell: string) => /^\P{L}*\d\P{L}*$/u.test(cell);
const columnIndex = (letters: string) =>
  [...letters].reduce((index, letter) => 26 * index + letter.charCodeAt(0) - 64, 0) - 1;
/** The digits of a figure, whatever its sign, scale and separators. */
const digitsOf = (text: string) => text.replace(/\D/g, "").replace(/^0+|0+$/g, "");

/** The columns that were cited. An input is in the one of them, or of the whole row, that has its value. */
function markedColumns({ rows }: Excerpt, evidence: Evidence, input?: Input) {
  const cited = (evidence.columns ?? []).map(columnIndex);
  if (!input) return cited;
  const cells = rows.find((row) => row.quoted)?.cells ?? [];
  const candidates = cited.length ? cited : [...cells.keys()];
  const alike = candidates.filter(
    (n) => /\d/.test(cells[n] ?? "") && digitsOf(cells[n]!) === digitsOf(`${input.value}`),
  );
  const equal = alike.filter((n) => +cells[n]!.replace(/[^\d.]/g, "") === Math.abs(input.value));
  return [equal, alike].find((found) => found.length) ?? cited;
}

/** The columns that an input sums. Its query names them before its FROM. */
function summedColumns({ columns }: Excerpt, { query }: Input) {
  const [selected = ""] = query!.sql.toLowerCase().split(/\bfrom\s+"s\d/);
  const names = selected.match(/"(?:[^"]|"")*"|\w+/g)?.map((name) => name.replace(/^"|"$/g, "").replaceAll('""', '"'));
  return [...columns.keys()].filter((column) => names?.includes(columns[column]!.toLowerCase()));
}

/** Join the columns that one heading covers. It is stored once for each, and never spans two of the headings above. */
function spansOf(heading: string[][]) {
  const spans: { text: string; first: number; width: number }[] = [];
  for (const [column, text] of heading.at(-1)!.entries()) {
    const isContinued = column > 0 && text && heading.every((cells) => cells[column] === cells[column - 1]);
    if (isContinued) spans.at(-1)!.width++;
    else spans.push({ text, first: column, width: 1 });
  }
  return spans;
}

export function SourceTable({ table, evidence, input }: { table: Excerpt; evidence: Evidence; input?: Input }) {
  const { caption, columns, rows, omitted, heading, letters } = table;
  const kinds = columns.map((_, n) => (rows.every(({ cells }) => !cells[n] || isFigure(cells[n])) ? "figure" : ""));
  const marked = rows.some((row) => row.quoted) ? markedColumns(table, evidence, input) : [];
  const isInCaption = ([first = "", ...rest]: string[]) =>
    caption.includes(first) && rest.every((text) => !text || text === first);
  const above = (heading.length ? heading : [columns]).filter((cells) => !isInCaption(cells));
  const isSheet = letters.length > 0;
  const isSummed = !!input?.query; // The row is cited only to name its table, so the column's heading is marked.
  const summed = isSummed ? summedColumns(table, input) : [];
  return (
    <table>
      {caption && <caption>{caption}</caption>}
      <thead>
        {isSheet && (
          <tr class="ruler">
            <td />
            {letters.map((letter) => (
              <td>{letter}</td>
            ))}
          </tr>
        )}
        {above.map((_, level) => (
          <tr>
            {isSheet && <td />}
            {spansOf(above.slice(0, level + 1)).map(({ text, first, width }) =>
              text ? (
                <th colSpan={width} class={width > 1 ? "spanning" : kinds[first]}>
                  {summed.some((column) => first <= column && column < first + width) ? <mark>{text}</mark> : text}
                </th>
              ) : (
                <td />
              ),
            )}
          </tr>
        ))}
      </thead>
      <tbody>
        {rows.map(({ cells, quoted, number }) => (
          <tr class={quoted && !isSummed ? "quoted" : ""} aria-current={quoted}>
            {isSheet && <td class="ruler">{number}</td>}
            {cells.map((cell, n) => {
              const isMarked = quoted && !isSummed && marked.includes(n);
              return <td class={`${kinds[n]} ${isMarked ? "marked" : ""}`}>{isMarked ? <mark>{cell}</mark> : cell}</td>;
            })}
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
