import { get, getRuns } from "../api";
import { useLoad } from "../hooks";
import { ActionButton } from "../parts/basics";
import type { Example } from "../types";

/** While the store is empty, it offers a recording of the finished example, or to fill in the form with it. */
export function ExampleOffer({ use }: { use: (example: Example) => void }) {
  const { value: runs } = useLoad(() => getRuns({ limit: 1 }), []);
  if (runs?.length !== 0) return null;
  return (
    <div class="offer row">
      <p>
        <b>New here?</b> A soup maker must choose among three cold stores, from an untidy folder of made-up documents.{" "}
        <a href="example">See the finished case</a>, a recording of model-written replies that needs no key.
      </p>
      <ActionButton action={() => get<Example>("api/example").then(use)}>Try the example</ActionButton>
    </div>
  );
}
