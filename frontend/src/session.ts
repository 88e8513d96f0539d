// The secrets of this tab: the server's access token, and the visitor's provider keys.

/** Provider keys stay in this variable, so a reload forgets them. */
export const keys = new Map<string, string>();

export const token = () => sessionStorage.getItem("token");
export const signIn = (given: string) => sessionStorage.setItem("token", given.trim().replace(/[^ -~]/g, ""));

export function signOut() {
  sessionStorage.removeItem("token");
  keys.clear();
}

/** How any request asks for what it lacks. The app's frame fills these in. */
export const ask = {
  token: () => {},
  key: async (_provider: string) => false,
};
