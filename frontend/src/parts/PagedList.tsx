// A searchable list that comes a page at a time, newest first, and keeps itself up to date.
import type { ComponentChildren } from "preact";
import { useChoices } from "../address";
import { isSite } from "../api";
import { TYPING_PAUSE, useLoad } from "../hooks";
import { Problem, Waiting } from "./basics";

const [PAGE, REFRESH] = [50, 3_000];

export const focusPage = () => document.querySelector("main")!.focus();

/** `filters` are what `load` depends on. */
export function usePage<T>(load: (offset: number, limit: number) => Promise<T[]>, filters: string[]) {
  const [{ q, page }] = useChoices("q", "page");
  const number = Math.max(1, parseInt(page) || 1);
  // One more than a page is fetched, to learn whether another follows.
  const loaded = useLoad(() => load((number - 1) * PAGE, PAGE + 1), [...filters, number], {
    delay: q ? TYPING_PAUSE : 0,
    every: isSite ? 0 : REFRESH,
  });
  return { ...loaded, number };
}

interface Props<T> {
  page: ReturnType<typeof usePage<T>>;
  empty: ComponentChildren;
  children: (item: T) => ComponentChildren;
}

export function PagedList<T>({ page: { value: items, error, number }, empty, children }: Props<T>) {
  const [, choose] = useChoices("page");
  if (!items) return <Waiting error={error} />;
  const turn = (to: number) => {
    choose({ page: to > 1 ? `${to}` : "" });
    focusPage();
    scrollTo(0, 0);
  };
  return (
    <>
      <Problem error={error && new Error(`${error.message} This list may be out of date.`)} />
      <ul class="runs">{items.slice(0, PAGE).map(children)}</ul>
      {!items.length && <p class="empty">{empty}</p>}
      <div class="actions">
        {number > 1 && <button onClick={() => turn(number - 1)}>Newer</button>}
        {items.length > PAGE && <button onClick={() => turn(number + 1)}>Older</button>}
      </div>
    </>
  );
}
