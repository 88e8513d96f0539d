import { useEffect, useState } from "preact/hooks";

export interface Loaded<T> {
  value?: T;
  error?: Error;
  reload: () => void;
}

/** Loads again when `inputs` change. The last value stays until the next has come. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], delay = 0): Loaded<T> {
  const [state, setState] = useState<{ value?: T; error?: Error }>({});
  const [count, setCount] = useState(0);
  useEffect(() => {
    let current = true;
    const timer = setTimeout(
      () =>
        load().then(
          (value) => current && setState({ value }),
          (error) => current && setState({ error }),
        ),
      delay,
    );
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [...inputs, count]);
  return { ...state, reload: () => setCount((n) => n + 1) };
}

/** For a button whose work takes time and may be refused. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const act = (work: () => Promise<unknown>) => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error }),
    );
  };
  return { ...state, act };
}

export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return hash.split("/").slice(1);
}

export function useTitle(title: string) {
  useEffect(() => void (document.title = `${title} · Rebut`), [title]);
}

export const goToRun = ({ id }: { id: string }) => void (location.hash = `#/runs/${id}`);
