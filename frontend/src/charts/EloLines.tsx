import { Wide } from "../parts/basics";
import type { View } from "../types";
import { modelName } from "../words";
import { scale, spread } from "./scale";

const START = 1500;
const MOST_POINTS = 400; // Beyond this, only the chosen model's debates get a point.

/** Each model's Elo after each of its debates. A point leads to that debate. */
export function EloLines({ steps, chosen }: { steps: View["elo"]; chosen?: string }) {
  const lines = new Map<string, { n: number; elo: number; debate: string }[]>();
  steps.forEach(({ debate, ratings }, n) => {
    for (const [model, elo] of Object.entries(ratings))
      lines.set(model, [...(lines.get(model) ?? []), { n: n + 1, elo, debate }]);
  });
  const x = (n: number) => 48 + (n / steps.length) * 740;
  const y = scale([START, ...steps.flatMap((step) => Object.values(step.ratings))], 270, 12);
  const labels = spread([...lines.values()].map((points) => y.at(points.at(-1)!.elo) + 4));
  return (
    <Wide>
      <svg
        class="chart"
        viewBox={`0 0 1000 ${Math.max(300, ...labels) + 6}`}
        role="img"
        aria-label="Elo after each debate, in schedule order"
      >
        {y.ticks.map((tick) => (
          <>
            <line class="tick" x1={48} x2={788} y1={y.at(tick)} y2={y.at(tick)} />
            <text x={40} y={y.at(tick) + 4} text-anchor="end">
              {tick}
            </text>
          </>
        ))}
        <text x={418} y={294} text-anchor="middle">
          Debates 1 to {steps.length}, in schedule order
        </text>
        {[...lines].map(([model, points], line) => (
          <g class={`series ${chosen && chosen !== model ? "faint" : ""}`} style={{ "--hue": 255 + line * 137 }}>
            <path d={`M48 ${y.at(START)}${points.map((point) => `L${x(point.n)} ${y.at(point.elo)}`).join("")}H788`} />
            {(chosen === model || 2 * steps.length <= MOST_POINTS) &&
              points.map((point) => (
                <a href={`#/runs/${point.debate}`} tabindex={-1}>
                  <circle cx={x(point.n)} cy={y.at(point.elo)} r={3}>
                    <title>{`${model}: ${point.elo} after debate ${point.n}`}</title>
                  </circle>
                </a>
              ))}
            <text x={796} y={labels[line]}>
              {modelName(model).slice(-30)}
            </text>
          </g>
        ))}
      </svg>
    </Wide>
  );
}
