import { Wide } from "../parts/basics";
import type { Scatter } from "../types";
import { percent } from "../words";
import { scale, spread } from "./scale";

export function ScatterPlot({ plot }: { plot: Scatter }) {
  const x = scale([0, ...plot.points.map(([amount]) => amount * 1.1)], 60, 680);
  const y = scale([0, 1], 260, 12);
  const labels = spread(
    plot.points.map(([, point]) => y.at(point.value) + 4),
    (a, b) => Math.abs(x.at(plot.points[a]![0]) - x.at(plot.points[b]![0])) < 56,
  );
  return (
    <Wide>
      <svg
        class="chart scatter"
        viewBox="0 0 700 305"
        role="img"
        aria-label={`${plot.y_label} against ${plot.x_label}. The tables have the same figures.`}
      >
        {y.ticks.map((tick) => (
          <>
            <line class="tick" x1={60} x2={680} y1={y.at(tick)} y2={y.at(tick)} />
            <text x={52} y={y.at(tick) + 4} text-anchor="end">
              {percent(tick)}
            </text>
          </>
        ))}
        {x.ticks.map((tick) => (
          <text x={x.at(tick)} y={278} text-anchor="middle">
            {tick}
          </text>
        ))}
        <text x={370} y={298} text-anchor="middle">
          {plot.x_label}
        </text>
        <text transform="translate(10 136) rotate(-90)" text-anchor="middle">
          {plot.y_label}
        </text>
        {plot.points.map(([amount, point], n) => (
          <>
            <line class="reach" x1={x.at(amount)} x2={x.at(amount)} y1={y.at(point.low)} y2={y.at(point.high)} />
            <circle cx={x.at(amount)} cy={y.at(point.value)} r={4.5} />
            <text class="name" x={x.at(amount) + 9} y={labels[n]}>
              {point.label}
            </text>
          </>
        ))}
      </svg>
    </Wide>
  );
}
