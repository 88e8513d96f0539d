import { useEffect, useState } from "preact/hooks";
import { isTemporary } from "./api";

const RETRY = 2_000; // Milliseconds.
export const TYPING_PAUSE = 400; // Milliseconds after the last key, before what was typed is sent.

/**
 * Load after `delay`, again when `inputs` change, and `every` so many milliseconds after each answer. The last value
 * stays until the next has come, and through an outage.
 */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], { delay = 0, every = 0 } = {}) {
  const [state, setState] = useState<{ value?: T; error?: Error }>({});
  const [count, setCount] = useState(0);
  useEffect(() => {
    let current = true;
    let timer = setTimeout(async function attempt() {
      let pause = every;
      try {
        const value = await load();
        if (current) setState({ value });
      } catch (error) {
        pause = isTemporary(error) ? RETRY : 0;
        if (current) setState(({ value }) => ({ value: pause ? value : undefined, error: error as Error }));
      }
      if (current && pause) timer = setTimeout(attempt, pause);
    }, delay);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [...inputs, count]);
  return { ...state, reload: () => setCount((n) => n + 1) };
}

/** Track work that takes time and may be refused. While it is busy, `act` starts no more. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const act = (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error }),
    );
  };
  /** Drop the error, once what it complained of has been changed. */
  const clear = () => setState((now) => (now.error ? { busy: false } : now));
  return { ...state, act, clear };
}

export function useTitle(title: string) {
  useEffect(() => void (document.title = `${title} · Rebut`), [title]);
}
