// How numbers and names are written.
import type { Estimate, FileRead, Sources, Usage } from "./types";

export const MAX_QUESTION = 2_000; // Characters.

export const isWeb = (source: string) => /^https?:\/\//.test(source) && URL.canParse(source);

/** A file without its folders, or a page as the end of its address and its site. */
export function fileName(source: string) {
  if (!isWeb(source)) return source.split(/[/\\]/).pop()!;
  const { hostname, pathname } = new URL(source);
  const [last] = new URLSearchParams(`=${pathname.split("/").findLast(Boolean) ?? ""}`).values(); // Decodes any escape.
  const site = hostname.replace(/^www\./, "");
  return last ? `${last.replaceAll("_", " ")} (${site})` : site;
}

/** A web page by its title, and a file by as much of its path as tells it from the others. */
export function sourceName({ read }: Sources, source: string) {
  if (isWeb(source)) return read.find((file) => file.source === source)?.title || fileName(source);
  const folders = source.split(/[/\\]/);
  let name = folders.pop()!;
  const isNamed = (file: FileRead) => `/${file.source.replaceAll("\\", "/")}`.endsWith(`/${name}`);
  while (folders.length && read.filter(isNamed).length > 1) name = `${folders.pop()}/${name}`;
  return name;
}

/** A file with at least its path within the folder that it came in. */
export function pathOf(sources: Sources, source: string) {
  const name = sourceName(sources, source);
  const path = (!isWeb(source) && sources.read.find((file) => file.source === source)?.path) || "";
  return path.length > name.length ? path : name;
}

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1).replaceAll("_", " ");
/** Among several options, the roles bull and bear take turns to play the advocates. */
export const roleName = (role: string) =>
  ({ bull: "First advocate (Bull)", bear: "Second advocate (Bear)" })[role] ?? capital(role);
/** Cut a text after a whole word, if it has more than `most` characters. */
export const shorten = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most).replace(/\s+\S*$/, "")}…` : text;
export const percent = (share: number) => `${Math.round(100 * share)}%`;
export const signed = (value: number) => `${Math.round(value) < 0 ? "−" : "+"}${Math.abs(Math.round(value))}`;
export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
/** With two decimals or four significant digits, whichever is more. */
export const figure = (value: number) =>
  value.toLocaleString("en", Math.abs(value) < 10 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 2 });
export const money = (usd: number | null) => (usd === null ? "unpriced" : `$${usd.toFixed(usd && usd < 0.1 ? 4 : 2)}`);
export const when = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const folded = (text: string) =>
  text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");

/** Whether every word of a search is somewhere in the text, in any order. */
export const hasWords = (text: string, search: string) =>
  folded(search)
    .split(/\s+/)
    .every((word) => folded(text).includes(word));

/** Name a model without its provider, unless another of these models would then have the same name. */
export function modelNamer(models: string[]) {
  const short = (model: string) => model.replace(/^[a-z]+:/, "");
  return (model: string) =>
    models.some((other) => other !== model && short(other) === short(model)) ? model : short(model);
}

export function costRange({ low_usd, high_usd, usage }: Estimate) {
  const unpriced = usage.cost_usd === null && !usage.possible_cost_usd ? " plus unpriced" : "";
  return `${money(low_usd)} to ${money(high_usd)}${unpriced}`;
}

/** What is known to be spent, and then what may have been. */
export function cost({ cost_usd, priced_cost_usd, possible_cost_usd }: Usage) {
  const known = cost_usd === null && priced_cost_usd ? `${money(priced_cost_usd)} plus unpriced` : money(cost_usd);
  return possible_cost_usd ? `${known}, perhaps up to ${money(priced_cost_usd + possible_cost_usd)} in all` : known;
}
