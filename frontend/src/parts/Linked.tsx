const RUN_ID = /((?<=\b(?:[Rr]un|linked to|part of) )[0-9a-f]{12}|^[0-9a-f]{12}(?=:))\b/;

/** Text in which the ids of runs lead to those runs. */
export const Linked = ({ text }: { text: string }) => (
  <>{text.split(RUN_ID).map((part, n) => (n % 2 ? <a href={`#/runs/${part}`}>{part}</a> : part))}</>
);
