// How numbers and names are written.
import type { Usage } from "./types";

export const fileName = (source: string) => (/^https?:/.test(source) ? source : source.split(/[/\\]/).pop()!);
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1).replaceAll("_", " ");
export const percent = (share: number) => `${Math.round(100 * share)}%`;
export const signed = (value: number) => `${Math.round(value) < 0 ? "−" : "+"}${Math.abs(Math.round(value))}`;
export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const money = (usd: number | null) => (usd === null ? "unpriced" : `$${usd.toFixed(usd && usd < 0.1 ? 4 : 2)}`);
export const when = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Without its provider, which the page gives elsewhere. */
export const modelName = (model: string) => model.replace(/^[a-z]+:/, "");

export function cost({ cost_usd, priced_cost_usd }: Usage) {
  return cost_usd === null && priced_cost_usd ? `${money(priced_cost_usd)} plus unpriced` : money(cost_usd);
}
