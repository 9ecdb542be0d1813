// Where the user was in the last few lists, for Back, Reload and an item's "next".
import { idOf, type ListPage, type ListSource } from "./pages.ts";

/** A list as far as it has been read. */
export interface Trail {
  /** It has no cursor, and would be another page if it were read again after items have arrived. */
  first: ListPage;
  /** Of each page, the first too. */
  marks: { size: number; next: string | null }[];
}

/** The rows that were drawn, in pixels from the top of the list. */
export interface Viewport {
  firstIndex: number;
  firstStart: number;
  sizes: number[];
  scrolled: number;
  listTop: number;
}

export interface Place {
  source: ListSource;
  trail: Trail;
  /** The entry of the browser's history that showed the list. */
  visit: string;
  viewport?: Viewport;
  /** The index of the item that was open last. */
  opened?: number;
}

/** Which entry of which list an item was opened from. It is kept in the browser's history. */
export interface Origin {
  list: string;
  index: number;
}

declare module "@tanstack/react-router" {
  interface HistoryState {
    origin?: Origin;
  }
}

const STORAGE_KEY = "reader's places";
const MAX_PLACES = 5;

/** The latest comes first. */
let places: Place[] = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");

/** Drafts share the storage, and matter more. */
const MAX_STORED_CHARS = 1_000_000;

addEventListener("pagehide", () => {
  const choices = [places, places.slice(0, 1), []].map((some) => JSON.stringify(some));
  sessionStorage.setItem(STORAGE_KEY, choices.find(({ length }) => length <= MAX_STORED_CHARS) ?? "[]");
});

/** Empty for an address that was typed, to which the router gives no key until the page is loaded again. */
export const currentVisit = (): string => history.state?.__TSR_key ?? "";

export const findPlace = (list: string | undefined) => places.find(({ source }) => idOf(source) === list);

export function keepPlace(place: Place): void {
  const others = places.filter(({ source }) => idOf(source) !== idOf(place.source));
  place.visit = currentVisit();
  places = [place, ...others].slice(0, MAX_PLACES);
}

/** A link to a list opens it at its top. Only Back, Forward and Reload return to a place. */
export function placeToResume(source: ListSource): Place | undefined {
  const place = findPlace(idOf(source));
  return place?.visit === "" || place?.visit === currentVisit() ? place : undefined;
}
