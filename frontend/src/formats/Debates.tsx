import { useState } from "preact/hooks";
import { Badge, Card, Wide } from "../parts/basics";
import type { Debated } from "../types";
import { counted, modelName } from "../words";

export interface Selection {
  title: string;
  fits: (debate: Debated) => boolean;
  model?: string;
}

const PAGE = 25;

export function Debates({
  debates,
  selection,
  clear,
}: {
  debates: Debated[];
  selection?: Selection;
  clear: () => void;
}) {
  const [most, setMost] = useState(PAGE);
  const shown = debates.filter((debate) => selection?.fits(debate) ?? true);
  return (
    <Card
      title={`${counted(shown.length, "debate")} ${selection?.title ?? ""}`}
      aside={selection && <button onClick={clear}>Show all</button>}
    >
      <Wide>
        <table class="debates">
          <thead>
            <tr>
              {["Motion", "For", "Against", "Winner"].map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.slice(0, most).map((debate) => (
              <tr>
                <td>
                  <a href={`#/runs/${debate.id}`}>{debate.motion}</a>
                </td>
                <td>{modelName(debate.models.for!)}</td>
                <td>{modelName(debate.models.against!)}</td>
                <td>
                  <Badge word={debate.winner ?? "failed"} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
      {shown.length > most && <button onClick={() => setMost(most * 4)}>Show more</button>}
    </Card>
  );
}
