/** Values that a tool gave, beside those that labels want. A wrong value counts against both precision and recall. */
export interface ValueTally {
  right: number;
  given: number;
  wanted: number;
}

/** For one value on one page. */
export function tallyOf(given: unknown, isWanted: boolean, isRight: boolean): ValueTally {
  const isGiven = given !== null && given !== undefined;
  return { right: Number(isGiven && isWanted && isRight), given: Number(isGiven), wanted: Number(isWanted) };
}

export function sumOfTallies(tallies: readonly ValueTally[]): ValueTally {
  const total = (key: keyof ValueTally) => tallies.reduce((sum, tally) => sum + tally[key], 0);
  return { right: total("right"), given: total("given"), wanted: total("wanted") };
}
