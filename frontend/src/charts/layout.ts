import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

export interface Body {
  id: string;
  radius: number;
  /** From -1, the left edge, to 1. */
  pull: number;
}

const [MARGIN, SMALLEST] = [55, 380];

/** Places for the bodies, clear of each other, and the box that holds them. The same graph always looks the same. */
export function layOut(bodies: Body[], pairs: [string, string][]) {
  const reach = 60 + 16 * Math.sqrt(bodies.length);
  const nodes = bodies.map((body) => ({ ...body, x: NaN, y: NaN }));
  type Node = (typeof nodes)[number];
  const links = forceLink<Node, { source: string; target: string }>(
    pairs.map(([source, target]) => ({ source, target })),
  );
  forceSimulation(nodes)
    .force(
      "links",
      links
        .id((node) => node.id)
        .distance(75)
        .strength(0.6),
    )
    .force("charge", forceManyBody().strength(-110))
    .force("apart", forceCollide<Node>((node) => node.radius + 9).iterations(3))
    .force(
      "across",
      forceX<Node>((node) => node.pull * reach),
    )
    .force("down", forceY())
    .stop()
    .tick(300);
  const span = (axis: "x" | "y") => {
    const [low, high] = [
      Math.min(0, ...nodes.map((node) => node[axis])),
      Math.max(0, ...nodes.map((node) => node[axis])),
    ];
    const size = Math.max(SMALLEST, high - low + 2 * MARGIN);
    return { start: (low + high - size) / 2, size };
  };
  const [across, down] = [span("x"), span("y")];
  return {
    places: new Map(nodes.map((node) => [node.id, node])),
    box: [across.start, down.start, across.size, down.size],
  };
}
