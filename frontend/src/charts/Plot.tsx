import { h } from "preact";
import type { Drawing } from "../types";

/** The server works out the shapes, so the exports have the same plots. `pick` hears of a click on a point. */
export function Plot({ drawing, pick }: { drawing?: Drawing; pick?: (point: string) => void }) {
  if (!drawing) return null;
  const { description, height, shapes } = drawing;
  return (
    <svg class="plot" height={height} role="img" aria-label={description} aria-hidden={!description}>
      {shapes.map(({ tag, attributes, text, point }) =>
        h(
          tag as string,
          { ...attributes, ...(pick && point && { "data-point": point, onClick: () => pick(point) }) },
          text,
        ),
      )}
    </svg>
  );
}
