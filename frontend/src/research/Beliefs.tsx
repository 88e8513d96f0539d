// Every belief, searchable, with the contradictions first.
import { useChoices } from "../address";
import { SearchField } from "../forms/fields";
import { useRun } from "../live";
import { Capped, Card } from "../parts/basics";
import { useSourceName } from "../source/SourceLink";
import type { Belief, ResearchResult } from "../types";
import { counted, hasWords } from "../words";
import { BeliefDetails } from "./BeliefDetails";
import { Contradictions } from "./Contradictions";

export function Beliefs() {
  const { beliefs } = useRun<ResearchResult>().result;
  const [{ q }, choose] = useChoices("q");
  const nameOf = useSourceName();
  const fits = ({ id, text, tier, sources }: Belief) => hasWords([id, text, tier, ...sources.map(nameOf)].join(" "), q);
  const found = beliefs.filter(fits).sort((a, b) => b.confidence - a.confidence);
  return (
    <>
      <div role="search">
        <SearchField
          label="Search the beliefs"
          hint="Words, an id, a tier or a source"
          value={q}
          set={(q) => choose({ q })}
        />
      </div>
      <Contradictions fits={fits} most={10} />
      <Card title={`${q ? `${found.length} of ` : "All "}${counted(beliefs.length, "belief")}, the surest first`}>
        <Capped items={found} most={200}>
          {(belief) => <BeliefDetails belief={belief} />}
        </Capped>
      </Card>
    </>
  );
}
