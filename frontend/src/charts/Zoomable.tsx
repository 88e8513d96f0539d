import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Parent } from "../parts/basics";

const MOST = 8;

/** Zooming keeps the middle of the view where it is, and the reader scrolls from there. */
export function Zoomable({ children }: Parent) {
  const [zoom, setZoom] = useState(1);
  const pane = useRef<HTMLDivElement>(null);
  const corner = useRef({ left: 0, top: 0 });
  const scale = (factor: number) => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = pane.current!;
    const kept = (start: number, size: number) => (start + size / 2) * factor - size / 2;
    corner.current = { left: kept(scrollLeft, clientWidth), top: kept(scrollTop, clientHeight) };
    setZoom(Math.min(MOST, Math.max(1, zoom * factor)));
  };
  useLayoutEffect(() => void pane.current!.scrollTo(corner.current), [zoom]);
  return (
    <>
      <div class="pane" ref={pane} style={{ "--zoom": zoom }}>
        {children}
      </div>
      <div class="actions">
        <button aria-disabled={zoom === MOST} onClick={() => scale(2)}>
          Zoom in
        </button>
        <button aria-disabled={zoom === 1} onClick={() => scale(0.5)}>
          Zoom out
        </button>
      </div>
    </>
  );
}
