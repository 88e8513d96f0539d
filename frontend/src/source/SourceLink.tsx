// Sources as a reader knows them.
import { useRun } from "../live";
import type { Evidence } from "../types";
import { isWeb, sourceName } from "../words";

export function useSourceName() {
  const { sources } = useRun().result;
  return (source: string) => sourceName(sources, source);
}

/** A memo leaves out the folder that its sources share, so either name may be the end of the other. */
export function useIsStruck() {
  const { struck } = useRun().result;
  const ends = (whole: string, end: string) => whole === end || whole.endsWith(`/${end}`);
  return (source: string) => struck.some((name) => ends(name, source) || ends(source, name));
}

export function usePlace() {
  const [nameOf, isStruck] = [useSourceName(), useIsStruck()];
  return ({ source, location }: Evidence) => `${nameOf(source)}, ${location}${isStruck(source) ? " (struck)" : ""}`;
}

export function SourceLink({ source }: { source: string }) {
  const name = useSourceName()(source);
  const struck = useIsStruck()(source);
  const shown = isWeb(source) ? (
    <a href={source} target="_blank" rel="noreferrer">
      {name}
    </a>
  ) : (
    name
  );
  return struck ? (
    <span>
      <s>{shown}</s> (struck)
    </span>
  ) : (
    <span>{shown}</span>
  );
}
