// Forms and their fields.
import type { ComponentChildren, InputHTMLAttributes, TextareaHTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../hooks";
import { Dialog, type Parent, Problem } from "./basics";

export interface Controlled<T> {
  value: T;
  set: (value: T) => void;
}
type Labelled = { label: string; hint?: string };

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

type Bounds = Pick<InputHTMLAttributes, "min" | "max" | "step" | "placeholder" | "required">;

/** It holds what was typed. `numberIn` reads that. */
export const NumberField = ({ label, hint, value, set, ...bounds }: Labelled & Controlled<string> & Bounds) => (
  <Field label={label} hint={hint}>
    <input type="number" min={0} {...bounds} value={value} onInput={(event) => set(event.currentTarget.value)} />
  </Field>
);

export const numberIn = (typed?: string) => (typed ? +typed : undefined);
export const linesIn = (typed: string) => typed.split("\n").flatMap((line) => line.trim() || []);

export function Form({ action, submit, children }: Parent<{ action: string; submit: () => Promise<unknown> }>) {
  const { act, busy, error } = useAction();
  return (
    <form onSubmit={(event) => (event.preventDefault(), act(submit))}>
      {children}
      <Problem error={error} />
      <button class="primary" aria-disabled={busy}>
        {action}
      </button>
    </form>
  );
}

/** A button that opens a small form. */
export function Asking({
  label,
  submit,
  children,
}: {
  label: string;
  submit: () => Promise<unknown>;
  children: ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>{label}</button>
      {open && (
        <Dialog title={label} close={() => setOpen(false)}>
          <Form action="Go on" submit={() => submit().then(() => setOpen(false))}>
            {children}
          </Form>
        </Dialog>
      )}
    </>
  );
}
