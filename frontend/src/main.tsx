import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useRoute } from "./address";
import { get, isRecording, isSite, signIn } from "./api";
import { SetupContext } from "./forms/casting";
import { KeyPrompt } from "./forms/keys";
import { discardSavedForms } from "./forms/saved";
import { useLoad } from "./hooks";
import { Arena } from "./pages/Arena";
import { CasePage, RunPage } from "./pages/Case";
import { Cases, Home } from "./pages/Cases";
import { Hearing } from "./pages/Hearing";
import { Leaderboards } from "./pages/Leaderboards";
import { Models } from "./pages/Models";
import { NewComparison } from "./pages/NewComparison";
import { NewTournament } from "./pages/NewTournament";
import { Runs } from "./pages/Runs";
import { SignIn } from "./pages/SignIn";
import { Start, StartFrom } from "./pages/Start";
import { Waiting } from "./parts/basics";
import { rememberPlaces, scrollToStart } from "./places";
import { ask, forgetToken, reloadWhenTokenChanges, takeTokenFromLink, token } from "./session";
import type { Setup } from "./types";
import { isBlind } from "./visitor";

const LINKS = isSite
  ? { runs: "Runs", leaderboard: "Leaderboard" }
  : { start: "Start", cases: "Cases", arena: "Arena", runs: "Runs", leaderboard: "Leaderboard" };
const SECTION_OF: Record<string, string> = { tournament: "arena", compare: "arena" };

function Page({ route: [page, id, tab] }: { route: string[] }) {
  if (page === "runs" && id) return isBlind(id) ? <Hearing key={id} id={id} /> : <RunPage key={id} id={id} tab={tab} />;
  if (page === "cases" && id) return <CasePage key={id} id={id} tab={tab} />;
  if (page === "leaderboard") return <Leaderboards />;
  if (page === "runs" || isSite) return <Runs />;
  if (page === "cases") return <Cases />;
  if (page === "start" && id) return <StartFrom key={`${id}/${tab}`} id={id} format={tab} />;
  if (page === "arena") return id ? <Hearing key={id} id={id} /> : <Arena />;
  if (page === "models") return <Models />;
  if (page === "tournament") return <NewTournament />;
  if (page === "compare") return <NewComparison />;
  return page ? <Start /> : <Home />;
}

async function signOut() {
  await discardSavedForms();
  forgetToken();
  location.reload();
}

function Header({ page }: { page: string }) {
  return (
    <header class="top">
      <a class="brand" href="#/">
        <img src="icon.svg" alt="" width={24} height={24} />
        Rebut
      </a>
      <nav aria-label="Pages">
        {Object.entries(LINKS).map(([name, label]) => (
          <a href={`#/${name}`} aria-current={name === (SECTION_OF[page] ?? page) ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      {!isSite && token() && (
        <div class="account">
          <a href="#/models" aria-current={page === "models" ? "page" : undefined}>
            Models
          </a>
          <button class="quiet" onClick={signOut}>
            Sign out
          </button>
        </div>
      )}
    </header>
  );
}

function App({ linkError }: { linkError?: Error }) {
  const route = useRoute();
  const page = route[0] || (isSite ? "runs" : "start");
  const [locked, setLocked] = useState(false);
  const setup = useLoad(async () => (isSite ? null : get<Setup>("api/setup")), []);
  const main = useRef<HTMLElement>(null);
  ask.token = () => setLocked(true);
  useEffect(() => {
    scrollToStart();
    if (location.hash) main.current?.focus({ preventScroll: true });
  }, [page, route[1]]);

  return (
    <>
      <Header page={page === "runs" && route[1] ? "" : page} />
      <main ref={main} tabIndex={-1}>
        {isRecording && (
          <p class="offer">
            <b>This is a recording.</b> A model wrote the replies beforehand, and Rebut has just checked their
            quotations and done their sums. The firm is made up. <a href="../">Ask your own question</a>
          </p>
        )}
        {locked ? (
          <SignIn linkError={linkError} />
        ) : setup.value === undefined ? (
          <Waiting error={setup.error} />
        ) : (
          <SetupContext.Provider value={setup.value}>
            <Page route={route} />
          </SetupContext.Provider>
        )}
        <KeyPrompt />
      </main>
    </>
  );
}

async function start() {
  let linkError: Error | undefined;
  if (!isSite) {
    const given = takeTokenFromLink();
    reloadWhenTokenChanges();
    if (given) await signIn(given).catch((error) => (linkError = error));
  }
  rememberPlaces();
  render(<App linkError={linkError} />, document.getElementById("app")!);
}

start();
