// The pause after the openings, for a person's questions and objections.
import { send } from "../api";
import { Form, linesIn, TextField } from "../forms/fields";
import { useSavedForm } from "../forms/saved";
import { useRun } from "../live";
import { Card } from "../parts/basics";
import { ClaimCard, stands } from "../parts/ClaimCard";
import type { DecideResult } from "../types";

export function Openings() {
  const { result, restart } = useRun<DecideResult>();
  const form = useSavedForm(`openings/${result.id}`, { questions: "", reasons: {} as Record<string, string> });
  if (!form) return null;

  const { questions, reasons } = form.value;
  const objections = Object.entries(reasons).flatMap(([claim, reason]) => (reason.trim() ? { claim, reason } : []));
  const goOn = async () => {
    await send(`runs/${result.id}/resume`, { answer: { questions: linesIn(questions), objections } });
    form.discard();
    restart();
  };
  return (
    <Form action="Go on with the debate" submit={goOn}>
      <Card title="Your turn">
        <p class="soft">The advocates have opened. Object to any claim, ask them something, or simply go on.</p>
        <TextField
          label="Questions for the advocates"
          hint="One on each line."
          value={questions}
          set={(questions) => form.set({ questions })}
        />
      </Card>
      <div class="turns">
        {result.options.map(({ id, text }) => (
          <article class={`turn ${id}`}>
            <h3>{text}</h3>
            {result.claims
              .filter((claim) => claim.side === id)
              .map((claim) => (
                <ClaimCard claim={claim}>
                  {stands(claim) && (
                    <details open={!!reasons[claim.id] || undefined}>
                      <summary>Object</summary>
                      <TextField
                        label={`What is wrong with ${claim.id}?`}
                        value={reasons[claim.id] ?? ""}
                        set={(reason) => form.set({ reasons: { ...reasons, [claim.id]: reason } })}
                      />
                    </details>
                  )}
                </ClaimCard>
              ))}
          </article>
        ))}
      </div>
    </Form>
  );
}
