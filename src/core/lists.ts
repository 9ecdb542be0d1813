/**
 * Like `[...values]`, for code that runs for each element or block of a page. V8 takes an empty literal for a list of
 * numbers, which undoes the code that it has optimised for other lists, and it may make a literal in its old generation.
 */
export const listOf = <Value>(...values: Value[]): Value[] => values;

/** Adds a value to the list that a map has under `key`, and starts the list if there is none. */
export function appendTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, listOf(value));
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) appendTo(groups, keyOf(value), value);
  return groups;
}
