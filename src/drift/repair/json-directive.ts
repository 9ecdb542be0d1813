// Mends a directive that reads a JSON reply, or JSON that the page embeds. Only its path is ever changed.
import { isBlank } from "../../core/item.ts";
import { jsonRootsOf } from "../../extract/fields/evaluate.ts";
import { countOf } from "../../selectors/counting.ts";
import { likeness, SAME } from "../../selectors/likeness.ts";
import type { Directive, JsonListDirective, ValueDirective } from "../../spider/directives.ts";
import type { JsonSource } from "../../spider/json-source.ts";
import { atPath, pathsIn } from "./json-paths.ts";
import { readField } from "./listing/found-rows.ts";
import { checkedOn, judgeSelector, type Mending, MIN_PAGES_TO_VERIFY, repaired, TOLERANCE } from "./mending.ts";
import type { DirectiveCase, KnownField } from "./value-directive.ts";

export function mendJsonDirective(
  field: DirectiveCase<ValueDirective | JsonListDirective>,
  source: JsonSource,
): Mending {
  const { name, directive, path, known } = field;
  const scopeOf = ({ page, root, json }: KnownField) => ({ page, root: json === undefined ? root : { json } });
  const read = (page: KnownField, way: Directive) => readField(scopeOf(page), name, way);
  const readings = known.map((page) => ({ wanted: page.wanted, given: read(page, directive) }));
  const mending = judgeSelector(path, name, readings);
  if (mending.state === "working") return mending;
  const staysBroken = (why: string) => ({ ...mending, fault: `${mending.fault}, and ${why}` });
  if (directive.kind !== "value" || source.from === "record")
    return staysBroken("a directive of its kind is not rewritten");
  const filled = known.filter(({ wanted }) => !isBlank(wanted));
  if (filled.length < MIN_PAGES_TO_VERIFY)
    return staysBroken(`it takes ${MIN_PAGES_TO_VERIFY} stored pages to verify another`);
  const roots = filled.flatMap((page) => jsonRootsOf(page.page, scopeOf(page).root, source));
  const [found, rival] = pathsIn(roots)
    .map((after) => {
      const agreed = countOf(filled, (page) => likeness(read(page, atPath(directive, after)), page.wanted) >= SAME);
      return { after, agreed };
    })
    .filter(({ agreed }) => agreed >= filled.length * (1 - TOLERANCE.mayDiffer));
  if (!found) return staysBroken("no path gives the stored values");
  if (rival) return staysBroken(`both "${found.after}" and "${rival.after}" give the stored values`);
  const edit = { path: [...path, "json_path"], after: found.after };
  const values = filled.map(({ wanted }) => wanted);
  return repaired(mending, [edit], checkedOn(filled.length, found.agreed), values);
}
