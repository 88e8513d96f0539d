// A tournament's figures. Choosing any of them lists the debates that it comes from.
import { People } from "../arena/People";
import { useRun } from "../live";
import { StudyProgress } from "../parts/StudyProgress";
import { Verdict } from "../parts/Verdict";
import type { TournamentResult } from "../types";
import { Biases } from "./Biases";
import { Debates } from "./Debates";
import { HeatMap } from "./HeatMap";
import { Elo, Ratings } from "./Ratings";
import { Debaters, Jurors } from "./Truth";

export function Leaderboard() {
  const { result, people } = useRun<TournamentResult>();
  return (
    <>
      <StudyProgress done={result.debates.filter((debate) => debate.winner).length} noun="debate" />
      <Verdict brief />
      {result.truth && (
        <>
          <Debaters truth={result.truth} />
          <Jurors truth={result.truth} />
        </>
      )}
      {result.ratings.length + result.unrated.length > 0 && <Ratings />}
      {result.ratings.length > 0 && (
        <>
          {!!people?.ballots && <People title="People and juries, in this tournament" agreement={people} />}
          <Elo />
        </>
      )}
      {result.analysis && (
        <>
          <HeatMap analysis={result.analysis} />
          <Biases />
        </>
      )}
      {result.debates.length > 0 && <Debates />}
    </>
  );
}
