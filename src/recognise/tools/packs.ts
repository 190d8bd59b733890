import type { WatchEntry } from "./watchlist";

export const PACKS: readonly WatchEntry[] = [];
