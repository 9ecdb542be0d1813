// The paths at which a value may be, after an API has renamed or moved its keys.
import type { Json } from "../../core/article.ts";
import { JsonPath } from "../../core/json-path.ts";
import type { ValueDirective } from "../../spider/directives.ts";
import { isRecord } from "../../spider/values.ts";

const MAX_PATH_STEPS = 7;
const MAX_PATHS = 300;
const PLAIN_KEY = /^[\p{L}_$@][\p{L}\p{N}_$@-]*$/u;

/** Each value within `json` by its path. Of a list, only the first entry is entered. */
function* valuesByPath(json: Json, steps: string[] = []): Generator<[path: string, value: Json]> {
  if (steps.length > 0) yield [steps.join("."), json];
  if (steps.length === MAX_PATH_STEPS) return;
  if (Array.isArray(json) && json[0] !== undefined) yield* valuesByPath(json[0], [...steps, "0"]);
  if (!isRecord(json)) return;
  for (const [key, value] of Object.entries(json))
    if (PLAIN_KEY.test(key)) yield* valuesByPath(value as Json, [...steps, key]);
}

/** The paths at which some of the values have something that passes the test. */
export function pathsIn(values: readonly Json[], test: (value: Json) => boolean = () => true): string[] {
  const found = values.flatMap((json) => [...valuesByPath(json)].filter(([, value]) => test(value)));
  return [...new Set(found.map(([path]) => path))].slice(0, MAX_PATHS);
}

export const atPath = (directive: ValueDirective, path: string): ValueDirective => ({
  ...directive,
  json: { ...(directive.json ?? { from: "scope" }), path: new JsonPath(path) },
});
