// A quotation from a PDF, marked on the picture of its page.
import { useEffect, useRef } from "preact/hooks";
import { getPagePicture } from "../api";
import { useLoad } from "../hooks";
import { useRun } from "../live";
import { Problem } from "../parts/basics";
import type { Evidence, PagePicture } from "../types";

const MARGIN = 8; // Pixels.

export function SourcePage({ evidence, page }: { evidence: Evidence; page: number }) {
  const { result } = useRun();
  const { value: picture, error } = useLoad(() => getPagePicture(result.id, evidence, page), [evidence, page]);
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => void (picture && draw(canvas.current!, picture)), [picture]);
  if (!picture) return error ? <Problem error={error} /> : <p class="soft">Drawing page {page}…</p>;
  return (
    <>
      <div class="source sheet" tabIndex={0}>
        <canvas ref={canvas} role="img" aria-label={`Page ${page}, which says: ${evidence.quote}`} />
      </div>
      {picture.boxes.length > 0 && <q class="on-phone">{evidence.quote}</q>}
      {!picture.boxes.length && (
        <p class="soft">
          Its place on page {page} is not known. It reads: {evidence.quote}
        </p>
      )}
    </>
  );
}

/** A canvas, because an image's own request could not carry the access token. */
async function draw(canvas: HTMLCanvasElement, { image, boxes }: PagePicture) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0))]));
  const { width, height } = bitmap;
  Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d")!;
  pen.drawImage(bitmap, 0, 0);
  pen.globalCompositeOperation = "multiply";
  pen.fillStyle = "#ffe58a";
  pen.beginPath();
  for (const { left, top, right, bottom } of boxes)
    pen.rect(left * width - 3, top * height - 1, (right - left) * width + 6, (bottom - top) * height + 2);
  pen.fill();
  const [frame, first] = [canvas.parentElement, boxes[0]];
  if (!frame || !first) return;
  // On a phone the page is drawn wider than its frame, but never so wide that a marked line leaves it.
  const [left, right] = [Math.min(...boxes.map((box) => box.left)), Math.max(...boxes.map((box) => box.right))];
  canvas.style.minWidth = `${Math.min(canvas.clientWidth, (frame.clientWidth - 2 * MARGIN) / (right - left))}px`;
  frame.scrollTop = first.top * canvas.clientHeight - frame.clientHeight / 3;
  frame.scrollLeft = left * canvas.clientWidth - MARGIN;
}
