// What the address holds: the page, as in #/runs/ID/TAB, and after a ? whatever the reader chose on it.
import { useEffect, useState } from "preact/hooks";

function parsed() {
  const [path = "", query = ""] = location.hash.split(/\?(.*)/);
  return { path, choices: new URLSearchParams(query) };
}

function useAddress() {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return parsed();
}

export const useRoute = () => useAddress().path.split("/").slice(1);

/** Choices such as a search or a selection. They survive Back and a reload, and add nothing to the history. */
export function useChoices<Name extends string>(...names: Name[]) {
  const { choices } = useAddress();
  const chosen = Object.fromEntries(names.map((name) => [name, choices.get(name) ?? ""])) as Record<Name, string>;
  const choose = (changes: Partial<Record<Name, string>>) => {
    const { path, choices } = parsed();
    for (const [name, value] of Object.entries<string | undefined>(changes)) {
      if (value) choices.set(name, value);
      else choices.delete(name);
    }
    history.replaceState(history.state, "", `${path || "#/"}${choices.size ? "?" : ""}${choices}`);
    dispatchEvent(new Event("hashchange"));
  };
  return [chosen, choose] as const;
}

export const goToRun = ({ id }: { id: string }) => void (location.hash = `#/runs/${id}`);
