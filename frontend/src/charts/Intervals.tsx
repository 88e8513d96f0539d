import type { Interval } from "../types";
import { scale } from "./scale";

/** One estimate with its interval, on an axis that several share. */
export function Whisker({ row, all, reference }: { row: Omit<Interval, "label">; all: number[]; reference: number }) {
  const { at } = scale([reference, ...all], 2, 98);
  return (
    <div class="whisker" aria-hidden="true">
      <u style={{ left: `${at(reference)}%` }} />
      <i style={{ left: `${at(row.low)}%`, width: `${at(row.high) - at(row.low)}%` }} />
      <b style={{ left: `${at(row.value)}%` }} />
    </div>
  );
}

/** The table that goes with it has the same figures. */
export function Intervals({ rows, reference }: { rows: Interval[]; reference: number }) {
  const all = rows.flatMap((row) => [row.low, row.high]);
  return (
    <div class="intervals" aria-hidden="true">
      {rows.map((row) => (
        <>
          <span>{row.label}</span>
          <Whisker row={row} all={all} reference={reference} />
        </>
      ))}
    </div>
  );
}
