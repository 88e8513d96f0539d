// The secrets of this browser: the server's access token, and the visitor's provider keys.

/** Provider keys stay in this variable, so a reload forgets them. */
export const keys = new Map<string, string>();

// Local storage is shared by this server's tabs and no other's. A cookie would go to every port of the same host.
export const token = () => localStorage.getItem("token");
export const keepToken = (accepted: string) => localStorage.setItem("token", accepted);
export const forgetToken = () => localStorage.removeItem("token");

const LINK = "#token=";

/** Take the token out of the link that the server printed, leaving none in the address bar or the tab's history. */
export function takeTokenFromLink() {
  if (!location.hash.startsWith(LINK)) return null;
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  history.replaceState(null, "", location.pathname);
  return given;
}

/** Start the page afresh when another tab signs in or out, or when the server's link is pasted into this one. */
export function reloadWhenTokenChanges() {
  addEventListener("storage", ({ key }) => (key === "token" || key === null) && location.reload());
  addEventListener("hashchange", () => location.hash.startsWith(LINK) && location.reload());
}

/** How any request asks for what it lacks. The app's frame fills these in. */
export const ask = {
  token: () => {},
  key: async (_provider: string) => false,
};
