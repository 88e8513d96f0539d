import { useEffect, useRef, useState } from "preact/hooks";
import { Card, Rows } from "../parts/basics";
import type { Debated } from "../types";
import { isBlind } from "../visitor";
import { counted, modelName } from "../words";
import { useSelection } from "./selection";

const PAGE = 25;

function winnerOf({ winner, models }: Debated) {
  if (winner === "for" || winner === "against") return <b class={`toned ${winner}`}>{modelName(models[winner]!)}</b>;
  return winner ? "A tie" : "No result";
}

export function Debates() {
  const { debates, title, select } = useSelection();
  const [most, setMost] = useState(PAGE);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => void (title && list.current?.scrollIntoView()), []); // The reader is coming back to a selection.
  const shown = debates.filter((debate) => !isBlind(debate.id));
  return (
    <div id="debates" class="debates" ref={list} tabIndex={-1}>
      <Card
        title={`${counted(shown.length, "debate")} ${title}`}
        aside={title && <button onClick={() => select({})}>Show all</button>}
      >
        <Rows columns={["Motion", "For", "Against", "Winner"]}>
          {shown
            .slice(0, most)
            .map((debate) => [
              <a href={`#/runs/${debate.id}`}>{debate.motion}</a>,
              modelName(debate.models.for!),
              modelName(debate.models.against!),
              winnerOf(debate),
            ])}
        </Rows>
        {shown.length > most && (
          <button onClick={() => setMost(most * 4)}>Show more ({shown.length - most} left)</button>
        )}
      </Card>
    </div>
  );
}
