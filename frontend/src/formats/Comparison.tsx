import { useRun } from "../live";
import { Capped, Card } from "../parts/basics";
import { Memo } from "../parts/Memo";
import { Progress } from "../parts/Progress";
import { Verdict } from "../parts/Verdict";
import type { CompareResult } from "../types";

const inWords = (verdict: string | null) => verdict?.replaceAll("_", " ") ?? "no result";

export function Comparison() {
  const { questions, status } = useRun<CompareResult>().result;
  const whole = questions.filter(({ attempts }) => attempts.vote?.verdict); // The vote is taken last.
  return (
    <>
      <Progress done={whole.length} noun="question" />
      <Verdict brief />
      {(questions.length > 0 || status !== "running") && <Memo headline={false} />}
      {questions.length > 0 && (
        <Card title="Every run">
          <Capped items={questions} most={10}>
            {({ text, answer, choice, options, attempts }) => (
              <div class="stack">
                <p>
                  {text} {answer && <small>Right answer: {choice ?? inWords(answer)}</small>}
                </p>
                <div class="links">
                  {Object.entries(attempts).map(([way, { run, verdict, choice }]) => (
                    <a href={`#/runs/${run}`}>
                      {way}: {(options.length > 0 && choice) || inWords(verdict)}
                    </a>
                  ))}
                </div>
              </div>
            )}
          </Capped>
        </Card>
      )}
    </>
  );
}
