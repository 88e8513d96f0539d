import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { get, isSite, Refusal } from "./api";
import { useRoute } from "./address";
import { useLoad } from "./hooks";
import { Leaderboards } from "./pages/Leaderboards";
import { RunPage } from "./pages/Run";
import { Runs } from "./pages/Runs";
import { SignIn } from "./pages/SignIn";
import { Start } from "./pages/Start";
import { Problem } from "./parts/basics";
import { SetupContext } from "./parts/casting";
import type { Setup } from "./types";

const LINKS = isSite
  ? { runs: "Runs", leaderboard: "Leaderboard" }
  : { start: "Start", arena: "Arena", runs: "Runs", leaderboard: "Leaderboard" };

function Page({ route: [page, id, tab] }: { route: string[] }) {
  if (page === "runs" && id) return <RunPage key={id} id={id} tab={tab} />;
  if (page === "leaderboard") return <Leaderboards />;
  if (page === "runs" || isSite) return <Runs />;
  return <Start key={page} arena={page === "arena"} />;
}

function App() {
  const route = useRoute();
  const page = route[0] || (isSite ? "runs" : "start");
  const setup = useLoad(async () => (isSite ? null : get<Setup>("api/setup")), []);
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    if (location.hash) main.current?.focus({ preventScroll: true });
  }, [page, route[1]]);

  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <img src="icon.svg" alt="" width={24} height={24} />
          Rebut
        </a>
        <nav aria-label="Pages">
          {Object.entries(LINKS).map(([name, label]) => (
            <a href={`#/${name}`} aria-current={name === page ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        {setup.error instanceof Refusal && setup.error.status === 401 ? (
          <SignIn done={setup.reload} />
        ) : (
          <Problem error={setup.error} />
        )}
        {setup.value !== undefined && (
          <SetupContext.Provider value={setup.value}>
            <Page route={route} />
          </SetupContext.Provider>
        )}
      </main>
    </>
  );
}

render(<App />, document.getElementById("app")!);
