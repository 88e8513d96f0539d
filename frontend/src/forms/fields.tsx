// Forms and their fields.
import type { InputHTMLAttributes, TextareaHTMLAttributes } from "preact";
import { useRef, useState } from "preact/hooks";
import { useAction } from "../hooks";
import { Dialog, type Parent, Problem } from "../parts/basics";
import { capital } from "../words";
import { ReadingProgress } from "./ReadingProgress";

export interface Controlled<T> {
  value: T;
  set: (value: T) => void;
}
type Labelled = { label: string; hint?: string };
type Listing = { noun: string; hint: string; most: number };

const MAX_PHRASE = 500; // Characters.

/** A field that the browser finds invalid opens whatever it is folded in, and says what is wrong. */
export function Field({ label, hint, children }: Parent<Labelled>) {
  const [fault, setFault] = useState("");
  const complain = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    input.closest("details")?.setAttribute("open", "");
    setFault(input.validationMessage);
  };
  return (
    <label class="field" onInvalidCapture={complain} onInput={() => setFault("")}>
      <span>{label}</span>
      {children}
      {fault && (
        <small class="fault" role="alert">
          {fault}
        </small>
      )}
      {hint && <small>{hint}</small>}
    </label>
  );
}

export const TextField = ({
  label,
  hint,
  value,
  set,
  ...rest
}: Labelled & Controlled<string> & Omit<TextareaHTMLAttributes, "value">) => (
  <Field label={label} hint={hint}>
    <textarea rows={2} {...rest} value={value} onInput={(event) => set(event.currentTarget.value)} />
  </Field>
);

/** A short list of phrases, with a field for each. */
export function ListField({ noun, hint, most, value, set }: Controlled<string[]> & Listing) {
  const list = useRef<HTMLFieldSetElement>(null);
  const add = () => {
    set([...value, ""]);
    setTimeout(() => [...list.current!.querySelectorAll<HTMLElement>("textarea")].at(-1)?.focus());
  };
  return (
    <fieldset class="stack" ref={list}>
      <legend>
        {capital(noun)}s <small>{hint}</small>
      </legend>
      {value.map((text, n) => (
        <div class="listed">
          <textarea
            {...{ rows: 1, maxLength: MAX_PHRASE, value: text, "aria-label": `${capital(noun)} ${n + 1}` }}
            onInput={(event) => set(value.with(n, event.currentTarget.value.replaceAll("\n", " ")))}
          />
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${noun} ${n + 1}`}
            onClick={() => set(value.toSpliced(n, 1))}
          >
            Remove
          </button>
        </div>
      ))}
      {value.length < most && (
        <button type="button" class="link" onClick={add}>
          Add {noun === "option" ? "an" : "a"} {noun}
        </button>
      )}
    </fieldset>
  );
}

type Bounds = Pick<InputHTMLAttributes, "min" | "max" | "step" | "placeholder" | "required">;

/** A number, held as it was typed. `numberIn` reads it. */
export const NumberField = ({ label, hint, value, set, ...bounds }: Labelled & Controlled<string> & Bounds) => (
  <Field label={label} hint={hint}>
    <input type="number" min={0} {...bounds} value={value} onInput={(event) => set(event.currentTarget.value)} />
  </Field>
);

export const SearchField = ({ label, hint, value, set }: Labelled & Controlled<string>) => (
  <Field label={label}>
    <input type="search" placeholder={hint} value={value} onInput={(event) => set(event.currentTarget.value)} />
  </Field>
);

export const numberIn = (typed?: string) => (typed ? +typed : undefined);
export const linesIn = (typed: string) => typed.split("\n").flatMap((line) => line.trim() || []);

/** Handle an event in place of the browser, which would load another page for a sent form or a dropped file. */
export const withoutReload =
  <E extends Event>(handle: (event: E) => void) =>
  (event: E) => {
    event.preventDefault();
    handle(event);
  };

export function Form({ action, submit, children }: Parent<{ action: string; submit: () => Promise<unknown> }>) {
  const { act, busy, error, clear } = useAction();
  const pressed = ({ target }: Event) => (target as Element).matches("button[type=button]") && clear();
  return (
    <form onSubmit={withoutReload(() => act(submit))} onInput={clear} onDrop={clear} onClick={pressed}>
      {children}
      {busy && <ReadingProgress />}
      <Problem error={error} />
      <button class="primary" aria-disabled={busy}>
        {action}
      </button>
    </form>
  );
}

interface Asked {
  label: string;
  /** The button's full name and the form's title, where many buttons have one label. */
  name?: string;
  quiet?: boolean;
  action?: string;
  submit: () => Promise<unknown>;
}

/** A button that opens a small form. */
export function FormDialog({ label, name, quiet, action = "Go on", submit, children }: Parent<Asked>) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button class={quiet ? "quiet" : undefined} aria-label={name} onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && (
        <Dialog title={name ?? label} close={() => setOpen(false)}>
          <Form action={action} submit={() => submit().then(() => setOpen(false))}>
            {children}
          </Form>
        </Dialog>
      )}
    </>
  );
}
