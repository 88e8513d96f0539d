// Figures with their units.
import type { Calculation } from "../types";
import { figure } from "../words";

const SIGN = /^\S{0,2}[$€£¥₹]/;
const SCALE = /\b(?:thousand|million|billion|trillion)\b|(?<=[\d$€£¥₹])(?:k|m|bn)\b/;
const SCALES: Record<string, number> = {
  thousand: 1e3,
  k: 1e3,
  million: 1e6,
  m: 1e6,
  billion: 1e9,
  bn: 1e9,
  trillion: 1e12,
};
const LIMITS = { "<": "under", "<=": "at most", ">": "over", ">=": "at least" };

/** The scale that a unit or a figure names, such as a million in "$ million" or "£1.4m". */
export const scaleIn = (text: string) => SCALES[SCALE.exec(text)?.[0] ?? ""] ?? 1;

/** As in "$568 million" or "12%". */
export function withUnit(value: number, unit: string) {
  if (!Number.isFinite(value)) return "no value";
  const [sign = ""] = SIGN.exec(unit) ?? [];
  const rest = unit.slice(sign.length).trim();
  return `${value < 0 ? "−" : ""}${sign}${figure(Math.abs(value))}${rest === "%" ? "" : " "}${rest}`.trim();
}

/** As in "at most £1,500,000". */
export const limitOf = ({ requirement, unit }: Calculation) =>
  requirement ? `${LIMITS[requirement.comparison]} ${withUnit(requirement.limit, unit)}` : "";
