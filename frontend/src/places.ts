// Back and Forward return to a page as it was left: scrolled as far, and with the same parts open.
import { useState } from "preact/hooks";

const [PATIENCE, RETRY] = [10_000, 100]; // Milliseconds. A page fills as its requests are answered.

interface Place {
  scroll: number;
  /** What names each part that was unfolded. */
  opened: string[];
  /** How much of each long list was shown. */
  lengths: Map<string, number>;
}

const places = new Map<number, Place>();
let here: Place;
let restoring: number | undefined;

const folds = () => [...document.querySelectorAll<HTMLDetailsElement>("main details:not(.menu)")];
const nameOf = (fold: HTMLDetailsElement) => fold.querySelector("summary")!.textContent;

function stopRestoring() {
  clearInterval(restoring);
  restoring = undefined;
}

/** Find the place of the history's current entry. An entry is given a number when it is first seen. */
function currentPlace() {
  if (!history.state?.entry) history.replaceState({ entry: Math.random() }, "");
  if (!places.has(history.state.entry)) places.set(history.state.entry, { scroll: 0, opened: [], lengths: new Map() });
  return places.get(history.state.entry)!;
}

function restore({ scroll, opened }: Place) {
  const until = Date.now() + PATIENCE;
  restoring = setInterval(() => {
    const found = folds().filter((fold) => opened.includes(nameOf(fold)));
    found.forEach((fold) => (fold.open = true));
    scrollTo(0, scroll);
    if (Date.now() > until || (found.length >= opened.length && Math.abs(scrollY - scroll) < 1)) stopRestoring();
  }, RETRY);
}

/** Call it before the first render, so that it sees each page before the next one replaces it. */
export function rememberPlaces() {
  history.scrollRestoration = "manual";
  here = currentPlace();
  for (const input of ["wheel", "pointerdown", "keydown"]) addEventListener(input, stopRestoring, { passive: true });
  addEventListener("hashchange", () => {
    const next = currentPlace();
    if (next === here) return;
    if (!restoring) {
      here.scroll = scrollY;
      here.opened = folds().flatMap((fold) => (fold.open ? nameOf(fold) : []));
    }
    stopRestoring();
    here = next;
    if (here.scroll || here.opened.length) restore(here);
  });
}

/** Scroll to the top of a page that is new, or was left at its top. */
export function scrollToStart() {
  if (!here.scroll) scrollTo(0, 0);
}

/** Remember how many items of a list are shown. `name` tells it from the other lists on the page. */
export function useLength(name: string, first: number) {
  const [length, setLength] = useState(here.lengths.get(name) ?? first);
  const lengthen = (longer: number) => {
    here.lengths.set(name, longer);
    setLength(longer);
  };
  return [length, lengthen] as const;
}
