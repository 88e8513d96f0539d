// The blocks that any format's turns and memo are made of. Their text is only ever text.
import { Plot } from "../charts/Plot";
import { useRun } from "../live";
import { useIsStruck, usePlace, useSourceName } from "../source/SourceLink";
import type { Block, Evidence, Table } from "../types";
import { Wide } from "./basics";
import { ClaimCard } from "./ClaimCard";
import { Linked } from "./Linked";

export const Blocks = ({ blocks }: { blocks: Block[] }) => (
  <>
    {blocks.map((block) => (
      <BlockView block={block} />
    ))}
  </>
);

/** What a memo has under a heading. */
export function section(memo: Block[], title: string): Block[] {
  const start = memo.findIndex((block) => block.type === "heading" && block.text === title) + 1;
  const end = memo.findIndex((block, n) => n >= start && block.type === "heading");
  return !start ? [] : memo.slice(start, end < 0 ? undefined : end);
}

function BlockView({ block }: { block: Block }) {
  switch (block.type) {
    case "heading":
      return <h2>{block.text}</h2>;
    case "text":
      return (
        <p class="prose">
          {block.label && <strong>{block.label}: </strong>}
          <Linked text={block.text} />
          <Footnotes evidence={block.evidence} />
        </p>
      );
    case "items":
      return (
        <ul>
          {block.items.map((item) => (
            <li>
              <Linked text={item} />
            </li>
          ))}
        </ul>
      );
    case "claims":
      return (
        <>
          {block.claims.map((claim) => (
            <ClaimCard claim={claim} />
          ))}
        </>
      );
    case "quotes":
      return (
        <div class="quotes">
          <small>{block.label}</small>
          <Quotations evidence={block.evidence} />
        </div>
      );
    case "table":
      return <Grid table={block} />;
  }
}

export function Quotations({ evidence, of }: { evidence: Evidence[]; of?: { id: string; text: string } }) {
  const [run, place] = [useRun(), usePlace()];
  return (
    <>
      {evidence.map((quoted) => (
        <button class="quotation" onClick={() => run.showPassage([quoted], of)}>
          <q>{quoted.quote}</q>
          <small>{place(quoted)}</small>
        </button>
      ))}
    </>
  );
}

/** The sources behind a sentence or a cell. Each opens its passages. */
export function Footnotes({ evidence }: { evidence?: Evidence[] }) {
  const [{ showPassage }, nameOf, isStruck] = [useRun(), useSourceName(), useIsStruck()];
  return (
    <>
      {[...new Set(evidence?.map((quoted) => quoted.source))].map((source) => (
        <button class="footnote" onClick={() => showPassage(evidence!.filter((quoted) => quoted.source === source))}>
          {nameOf(source)}
          {isStruck(source) && " (struck)"}
        </button>
      ))}
    </>
  );
}

function Grid({ table }: { table: Table }) {
  const { memo, drawings } = useRun();
  return (
    <>
      <Plot drawing={drawings[memo.indexOf(table)]} />
      <Wide>
        <table>
          <thead>
            <tr>
              {table.columns.map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map((row, rowIndex) => (
              <tr>
                {row.map((cell, column) => {
                  const shade = table.shades?.[rowIndex]?.[column];
                  return shade == null ? (
                    <td>
                      {cell}
                      <Footnotes evidence={table.evidence?.[rowIndex]?.[column]} />
                    </td>
                  ) : (
                    <td class="shade" style={{ "--shade": shade }}>
                      {cell}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
    </>
  );
}
