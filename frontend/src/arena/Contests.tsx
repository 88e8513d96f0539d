const CONTESTS = { arena: "Match", tournament: "Tournament", compare: "Comparison" };

/** The heading of the Arena's forms, with the way to the others. */
export const Contests = ({ page, title, about }: { page: keyof typeof CONTESTS; title: string; about: string }) => (
  <>
    <nav class="tabs" aria-label="Contests">
      {Object.entries(CONTESTS).map(([name, label]) => (
        <a href={`#/${name}`} aria-current={name === page ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
    <h1>{title}</h1>
    <p class="soft">{about}</p>
  </>
);
