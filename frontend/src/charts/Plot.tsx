import { h } from "preact";
import type { Drawing } from "../types";

/** The server works out the shapes, so the exports have the same plots. */
export function Plot({ drawing }: { drawing?: Drawing }) {
  if (!drawing) return null;
  const { description, height, shapes } = drawing;
  return (
    <svg class="plot" height={height} role="img" aria-label={description} aria-hidden={!description}>
      {shapes.map(({ tag, attributes, text }) => h(tag as string, attributes, text))}
    </svg>
  );
}
