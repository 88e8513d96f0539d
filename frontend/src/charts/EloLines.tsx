import { nice, ticks } from "d3-array";
import type { EloStep } from "../types";

const [START, TOP, BOTTOM] = [1500, 10, 250];

export const hueOf = (place: number) => ({ "--hue": 255 + place * 137 });

/** Each model's Elo after each of its debates. The points of the chosen model lead to its debates. */
export function EloLines({ steps, models, chosen }: { steps: EloStep[]; models: string[]; chosen: string }) {
  const all = [START - 1, START + 1, ...steps.flatMap((step) => Object.values(step.ratings))];
  const [low, high] = nice(Math.min(...all), Math.max(...all), 5);
  const x = (n: number) => (100 * n) / steps.length;
  const y = (elo: number) => BOTTOM - ((elo - low) / (high - low)) * (BOTTOM - TOP);
  const pointsOf = (model: string) =>
    steps.flatMap(({ debate, ratings }, n) => (model in ratings ? [{ n: n + 1, debate, elo: ratings[model]! }] : []));
  const path = (points: ReturnType<typeof pointsOf>) => points.map(({ n, elo }) => `L${x(n)} ${y(elo)}`).join("");
  return (
    <div class="elo" aria-hidden="true">
      <svg class="plot" height={BOTTOM + 26}>
        {ticks(low, high, 5).map((tick) => (
          <>
            <line class="tick" x2="100%" y1={y(tick)} y2={y(tick)} />
            <text x={-6} y={y(tick) + 4} text-anchor="end">
              {tick}
            </text>
          </>
        ))}
        <text x="50%" y={BOTTOM + 22} text-anchor="middle">
          Debates 1 to {steps.length}, in schedule order
        </text>
        <svg viewBox={`0 0 100 ${BOTTOM}`} height={BOTTOM} preserveAspectRatio="none">
          {models.map((model, place) => (
            <path
              class={`series ${chosen && chosen !== model ? "faint" : ""}`}
              style={hueOf(place)}
              d={`M0 ${y(START)}${path(pointsOf(model))}H100`}
            />
          ))}
        </svg>
        {pointsOf(chosen).map(({ n, debate, elo }) => (
          <a href={`#/runs/${debate}`} tabindex={-1} style={hueOf(models.indexOf(chosen))}>
            <circle class="hued" cx={`${x(n)}%`} cy={y(elo)} r={4}>
              <title>{`${elo} after debate ${n}`}</title>
            </circle>
          </a>
        ))}
      </svg>
    </div>
  );
}
