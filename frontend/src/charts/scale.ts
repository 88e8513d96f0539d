const LINE = 14;

export interface Scale {
  at: (value: number) => number;
  ticks: number[];
}

/** An axis from `from` to `to`, in pixels, that holds these values between round ticks. */
export function scale(values: number[], from: number, to: number): Scale {
  const low = Math.min(...values);
  const span = Math.max(...values) - low || 1;
  const unit = 10 ** Math.floor(Math.log10(span / 6));
  const step = unit * ([1, 2, 5].find((each) => span / (unit * each) <= 6) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil((low + span) / step)];
  return {
    at: (value) => from + ((value / step - first) / (last - first)) * (to - from),
    ticks: Array.from({ length: last - first + 1 }, (_, n) => +((first + n) * step).toPrecision(10)),
  };
}

/** Heights for labels: each where it wants to be, or as little below as keeps it clear of those above. */
export function spread(wanted: number[], inLine = (_a: number, _b: number) => true): number[] {
  const placed = [...wanted];
  const order = wanted.map((_, n) => n).sort((a, b) => wanted[a]! - wanted[b]!);
  order.forEach((n, rank) => {
    const above = order.slice(0, rank).filter((other) => inLine(n, other));
    placed[n] = Math.max(placed[n]!, ...above.map((other) => placed[other]! + LINE));
  });
  return placed;
}
