import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useAction } from "../hooks";
import { useLength } from "../places";
import type { RunSummary } from "../types";

export type Parent<Props = unknown> = Props & { children?: ComponentChildren };

const TONES: Record<string, string> = {
  complete: "good",
  supported: "good",
  valid: "good",
  worked: "good",
  established: "good",
  resolved: "good",
  stopped: "warn",
  "needs your answer": "warn",
  refused: "warn",
  unsupported: "warn",
  retried: "warn",
  contested: "warn",
  lost: "warn",
  struck: "warn",
  stale: "warn",
  "withdrawn figure": "warn",
  "what-if": "warn",
  "out of date": "warn",
  contradicted: "bad",
  failed: "bad",
  blocking: "bad",
  running: "live",
  for: "for",
  against: "against",
};

/** Colour is for state, and the word always goes with it. */
export const Badge = ({ word, tone }: { word: string; tone?: string }) => (
  <span class={`badge ${tone ?? TONES[word] ?? ""}`}>{word}</span>
);

export const Status = ({ run }: { run: RunSummary }) => (
  <>
    <Badge word={run.needs_answer ? "needs your answer" : run.status} />
    {run.what_if && <Badge word="what-if" />}
  </>
);

export const Problem = ({ error }: { error?: Error }) =>
  error ? (
    <p class="problem" role="alert">
      {error.message}
    </p>
  ) : null;

/** A button whose work takes time. If the work is refused, the reason stands beside it. */
export function ActionButton({
  action,
  ...attributes
}: { action: () => Promise<unknown> } & Omit<ButtonHTMLAttributes, "action">) {
  const { act, busy, error } = useAction();
  return (
    <>
      <button type="button" {...attributes} aria-disabled={busy} onClick={() => act(action)} />
      <Problem error={error} />
    </>
  );
}

export const Card = ({ title, aside, children }: Parent<{ title?: string; aside?: ComponentChildren }>) => (
  <section class="card">
    {title && (
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
    )}
    {children}
  </section>
);

/** In place of a page that has not loaded yet. */
export const Waiting = ({ error }: { error?: Error }) =>
  error ? (
    <Problem error={error} />
  ) : (
    <p class="empty loading" role="status">
      Loading…
    </p>
  );

/** The first few of a list, and a button that says how many more there are. */
export function Capped<T>({
  items,
  most,
  children,
}: {
  items: T[];
  most: number;
  children: (item: T) => ComponentChildren;
}) {
  const [shown, setShown] = useLength(`${most} of ${items.length}`, most);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button type="button" class="link" onClick={() => setShown(Math.max(200, shown * 4))}>
          Show more ({(items.length - shown).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}

/** Escape, a choice or a click elsewhere closes it. */
export function Menu({ label, children }: Parent<{ label: string }>) {
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => {
    menu.current!.open = false;
    menu.current!.querySelector("summary")!.focus();
  };
  useEffect(() => {
    const dismiss = ({ target }: Event) => {
      if (menu.current && !menu.current.contains(target as Node)) menu.current.open = false;
    };
    addEventListener("pointerdown", dismiss);
    return () => removeEventListener("pointerdown", dismiss);
  }, []);
  return (
    <details ref={menu} class="menu" name="menu" onKeyDown={(event) => event.key === "Escape" && close()}>
      <summary>{label}</summary>
      <div onClick={close}>{children}</div>
    </details>
  );
}

export const Figures = ({ figures }: { figures: Record<string, string | number> }) => (
  <dl class="figures">
    {Object.entries(figures).map(([name, value]) => (
      <div>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

/** A value from 0 to 1, and perhaps the mark that it has to reach. */
export const Bar = ({
  label,
  value,
  tone = "",
  mark,
}: {
  label: string;
  value: number;
  tone?: string;
  mark?: number;
}) => (
  <div class={`bar ${tone}`}>
    <span>{label}</span>
    <div aria-hidden="true">
      <i style={{ width: `${100 * value}%` }} />
      {mark !== undefined && <b style={{ left: `${100 * mark}%` }} />}
    </div>
    <span>{value.toFixed(2)}</span>
  </div>
);

export function Dialog({ title, close, children }: Parent<{ title: string; close: () => void }>) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => void setTimeout(() => document.activeElement === document.body && opener?.focus());
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={close}
      onClick={(event) => event.target === dialog.current && dialog.current?.close()}
    >
      <header>
        <h2>{title}</h2>
        <button onClick={() => dialog.current?.close()}>Close</button>
      </header>
      <div class="body">{children}</div>
    </dialog>
  );
}

/** A table whose rows are cards on a phone, each headed by its first cell. */
export const Rows = ({ columns, children }: { columns: string[]; children: ComponentChildren[][] }) => (
  <table class="rows">
    <thead>
      <tr>
        {columns.map((name) => (
          <th scope="col">{name}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {children.map(([first, ...rest]) => (
        <tr>
          <th scope="row">{first}</th>
          {rest.map((cell, n) => (
            <td data-column={columns[n + 1]}>{cell}</td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

/** A table that is wider than a phone scrolls, also by keyboard. */
export const Wide = ({ children }: Parent) => (
  <div class="wide" tabIndex={0}>
    {children}
  </div>
);
