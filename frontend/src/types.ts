// The API's types, and names for those that its schema leaves unnamed.
import type * as api from "./schema";

export type * from "./schema";

export type Side = NonNullable<api.Claim["side"]>;
export type RunSummary = Omit<api.ListedRun, "models">;
export type Block = api.View["memo"][number];
export type StoredEvent = api.Phase | api.Turn | api.Notice;
export type RunEvent = StoredEvent | api.Speaking | api.Progress | api.End;
