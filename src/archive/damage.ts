// How the damaged stretches of archives are told to the user.
import type { Place } from "./warc/pieces.ts";
import type { DamagedStretch } from "./warc/read-records.ts";

export interface Damage {
  file: string;
  /** In a gzipped file, where the member begins. */
  offset: number;
  /** A whole sentence, with the file and the offset. */
  message: string;
}

function inWords({ offset, inMember }: Place): string {
  if (inMember === 0) return `offset ${offset}`;
  return `offset ${inMember} of the data that is gzipped at offset ${offset}`;
}

export function damageOf(file: string, { place, problem, goesOnAt }: DamagedStretch): Damage {
  const sequel = goesOnAt ? ` Reading went on at ${inWords(goesOnAt)}.` : "";
  return { file, offset: place.offset, message: `${file}: at ${inWords(place)}: ${problem}.${sequel}` };
}

/** The error's message, for work that has used every good record. */
export function damageAdvice(count: number, first: Damage): string {
  const places = count === 1 ? "" : ` That is the first of ${count} damaged places.`;
  return `${first.message}${places} Every good record was read.`;
}
