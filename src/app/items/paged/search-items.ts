import { z } from "zod";
import { loopSharer } from "../../../core/share-loop.ts";
import type { ItemSearch } from "../../../store/item-search.ts";
import { MAX_RANKED } from "../../../store/search-terms.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { inCallersTerms } from "../item-filter.ts";
import { chosenItemSchema, fieldsInput, withChosenFields } from "./chosen-fields.ts";
import { fillPage } from "./fill-page.ts";
import { filterInputs } from "./list-items.ts";
import { digestOf, RANKINGS, rankAgain, type SearchPosition, searchPositionSchema, sumWith } from "./rankings.ts";
import { spiderNamesIn } from "./spider-names.ts";

const MAX_QUERY_CHARS = 1000;

export const queryInput = z
  .string()
  .max(MAX_QUERY_CHARS)
  .describe('The words to find, which exports and feeds call search. Knows "a phrase", OR, -word and prefix*.');

const searchInput = z.object({
  query: queryInput,
  spider: z.string().optional().describe("A stored spider. Default: every spider of the project."),
  project: projectInput,
  ...filterInputs,
  fields: fieldsInput,
  ...pagingInputs,
});

const hitSchema = z
  .object({
    spider: z.string(),
    snippet: z.string().describe("A passage of plain text, with the matching words between **."),
    item: chosenItemSchema,
  })
  .meta({ id: "SearchHit" });

const resultsSchema = pagedSchema(hitSchema).extend({
  truncated: z.boolean().describe(`Only the newest ${MAX_RANKED} matches were ranked, and older ones may be missing.`),
});

/** `input` names the input that the words came from. @throws ConfigError */
export function searchFor(words: string, input: string, workspace: Workspace): ItemSearch {
  try {
    return workspace.store.search(words);
  } catch (error) {
    throw inCallersTerms(error, input, workspace);
  }
}

/** A page of the items that have the words, best first. Later pages leave out what has been stored since the first. */
export const searchItems = useCase(
  { input: searchInput, output: resultsSchema },
  async (runtime, { query, spider, project, run, fields, limit, cursor, ...filters }, { signal }) => {
    const workspace = await workspaceOf({ runtime, project });
    const wanted = digestOf(JSON.stringify([workspace.project, spider, query]));
    const start = positionOf(cursor, searchPositionSchema(wanted));
    const search = searchFor(query, "query", workspace);
    const names = await spiderNamesIn(spider, workspace);
    const among = { spiderIds: [...names.keys()], signal };
    const rankings = runtime.use(RANKINGS);
    const ids = start
      ? (rankings.get(start.ranking) ?? (await rankAgain(search, among, start)))
      : await search.rank(among);
    const ranking = digestOf(Float64Array.from(ids));
    const lastId = ids.reduce((highest, id) => Math.max(highest, id), 0);

    async function* found() {
      const letOthersRun = loopSharer();
      let { passed = 0, passedSum = 0 } = start ?? {};
      for (const id of ids.slice(passed)) {
        await letOthersRun();
        signal.throwIfAborted();
        passed++;
        passedSum = sumWith(passedSum, id);
        const hit = await workspace.store.findItem(id, { ...filters, runId: run });
        const name = hit && names.get(hit.spiderId);
        if (!hit || name === undefined) continue;
        const snippet = await search.snippetOf(hit.item);
        const position: SearchPosition = { search: wanted, ranking, lastId, passed, passedSum };
        yield { entry: { spider: name, snippet, item: withChosenFields(hit.item, fields) }, position };
      }
    }
    const page = await fillPage(found(), limit);
    if (page.next_cursor !== null) rankings.set(ranking, ids);
    return { ...page, truncated: ids.length >= MAX_RANKED };
  },
);
