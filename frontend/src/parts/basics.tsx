import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

type Parent<Props = unknown> = Props & { children?: ComponentChildren };

const TONES: Record<string, string> = {
  complete: "good",
  supported: "good",
  valid: "good",
  established: "good",
  resolved: "good",
  stopped: "warn",
  unsupported: "warn",
  retried: "warn",
  contested: "warn",
  lost: "warn",
  struck: "warn",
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

export const Problem = ({ error }: { error?: Error }) =>
  error ? (
    <p class="problem" role="alert">
      {error.message}
    </p>
  ) : null;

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

export const Field = ({ label, hint, children }: Parent<{ label: string; hint?: string }>) => (
  <label class="field">
    <span>{label}</span>
    {children}
    {hint && <small>{hint}</small>}
  </label>
);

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
  useEffect(() => dialog.current?.showModal(), []);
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

/** A table that is wider than a phone scrolls, also by keyboard. */
export const Wide = ({ children }: Parent) => (
  <div class="wide" tabIndex={0}>
    {children}
  </div>
);
