// Five formats on the same questions: how accurate each was, at what cost, and what each said.
import { Plot } from "../charts/Plot";
import { useRun } from "../live";
import { Badge, Capped, Card, Rows } from "../parts/basics";
import { Blocks, section } from "../parts/Blocks";
import { StudyProgress } from "../parts/StudyProgress";
import { Verdict } from "../parts/Verdict";
import type { Compared, CompareResult } from "../types";

const FORMATS = { direct: "Direct answer", vote: "Vote", solo: "Solo", panel: "Panel", decide: "Debate" };
const SECTIONS = ["Accuracy", "What each format does, and its cost for one question"];
const WORDS: Record<string, string> = { for: "yes", against: "no", insufficient_evidence: "unknown" };

const inWords = (verdict: string | null) => (verdict ? (WORDS[verdict] ?? verdict.replaceAll("_", " ")) : "no result");

export function Comparison() {
  const { result, memo, drawings } = useRun<CompareResult>();
  const whole = result.questions.filter(({ attempts }) => attempts.vote?.verdict); // The vote is taken last.
  return (
    <>
      <StudyProgress done={whole.length} noun="question" />
      <Verdict brief />
      {SECTIONS.filter((title) => section(memo, title).length).map((title) => (
        <Card title={title}>
          {section(memo, title).map((block) =>
            block.type === "table" ? (
              <>
                <Plot drawing={drawings[memo.indexOf(block)]} />
                <Rows columns={block.columns}>{block.rows}</Rows>
              </>
            ) : (
              <Blocks blocks={[block]} />
            ),
          )}
        </Card>
      ))}
      {result.questions.length > 0 && (
        <Card title="Each question">
          <Capped items={result.questions} most={10}>
            {(question) => <Answers question={question} />}
          </Capped>
        </Card>
      )}
    </>
  );
}

const Answers = ({ question: { text, answer, choice, options, attempts } }: { question: Compared }) => (
  <div class="stack compared">
    <p>
      <b>{text}</b> {answer && <small class="right-answer">Right answer: {choice ?? inWords(answer)}</small>}
    </p>
    <div class="attempts">
      {Object.entries(FORMATS).map(([way, name]) => {
        const attempt = attempts[way];
        return (
          attempt && (
            <div>
              <a href={`#/runs/${attempt.run}`}>
                {name}: {(options.length > 0 && attempt.choice) || inWords(attempt.verdict)}
              </a>{" "}
              {attempt.right !== null && (
                <Badge word={attempt.right ? "right" : "wrong"} tone={attempt.right ? "good" : "bad"} />
              )}
            </div>
          )
        );
      })}
    </div>
  </div>
);
