// A force-directed layout. It uses no randomness, so a graph looks the same each time.

export interface Body {
  id: string;
  pull: number;
} // `pull` is from -1, the left edge, to 1.
export type Places = Map<string, { x: number; y: number }>;

const STEPS = 220;

export function layOut(bodies: Body[], links: [string, string][], width: number, height: number): Places {
  const spacing = Math.sqrt((width * height) / (bodies.length + 4)) * 0.42;
  const points = bodies.map(({ pull }, n) => {
    const radius = spacing * Math.sqrt(n + 0.5) * 0.6;
    return { x: pull * width * 0.3 + radius * Math.cos(n * 2.4), y: radius * Math.sin(n * 2.4), dx: 0, dy: 0, pull };
  });
  const byId = new Map(bodies.map((body, n) => [body.id, points[n]!]));
  type Point = (typeof points)[number];
  const push = (a: Point, b: Point, force: (distance: number) => number) => {
    const distance = Math.hypot(a.x - b.x, a.y - b.y) || 1;
    const [dx, dy] = [a.x - b.x, a.y - b.y].map((part) => (part / distance) * force(distance)) as [number, number];
    [a.dx, a.dy, b.dx, b.dy] = [a.dx + dx, a.dy + dy, b.dx - dx, b.dy - dy];
  };
  for (let step = STEPS; step > 0; step--) {
    for (const point of points) [point.dx, point.dy] = [(point.pull * width * 0.3 - point.x) * 0.9, -point.y * 1.1];
    points.forEach((a, n) => points.slice(0, n).forEach((b) => push(a, b, (distance) => spacing ** 2 / distance)));
    for (const [a, b] of links) push(byId.get(a)!, byId.get(b)!, (distance) => -distance * 0.8);
    for (const point of points) {
      const share = Math.min(1, (20 * step) / STEPS / (Math.hypot(point.dx, point.dy) || 1));
      [point.x, point.y] = [point.x + point.dx * share, point.y + point.dy * share];
    }
  }
  const stretch = (axis: "x" | "y", size: number) =>
    (size / 2 - 44) / Math.max(size / 4, ...points.map((point) => Math.abs(point[axis])));
  const [across, down] = [stretch("x", width), stretch("y", height)];
  return new Map([...byId].map(([id, { x, y }]) => [id, { x: width / 2 + x * across, y: height / 2 + y * down }]));
}
