// The graph gives each belief and each source a row of its own, so that no words collide.
import type { Belief } from "../types";

export type Pair = [string, string];

/** Beliefs that contradict each other come first and together. The rest are grouped by their first source. */
export function orderOf(beliefs: Belief[], conflicts: Pair[]) {
  const byId = new Map(beliefs.map((belief) => [belief.id, belief]));
  const ordered = new Set<Belief>();
  const add = (id: string) => {
    if (ordered.has(byId.get(id)!)) return;
    ordered.add(byId.get(id)!);
    conflicts.forEach((pair) => pair.includes(id) && pair.forEach(add));
  };
  conflicts.flat().forEach(add);
  const bySource = beliefs.toSorted((a, b) => (a.sources[0] ?? "").localeCompare(b.sources[0] ?? ""));
  return [...new Set([...ordered, ...bySource])];
}

/** Each source takes the free row that is nearest to the middle one of its beliefs. */
export function rowsOfSources(ordered: Belief[]) {
  const rows = new Map<string, number>();
  const sources = new Set(ordered.flatMap((belief) => belief.sources));
  const free = new Set(Array(Math.max(ordered.length, sources.size)).keys());
  for (const source of sources) {
    const held = ordered.flatMap((belief, row) => (belief.sources.includes(source) ? row : []));
    const middle = held[Math.floor((held.length - 1) / 2)]!;
    const row = [...free].reduce((best, other) => (Math.abs(other - middle) < Math.abs(best - middle) ? other : best));
    free.delete(row);
    rows.set(source, row);
  }
  return rows;
}
