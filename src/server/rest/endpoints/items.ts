import {
  findItem,
  getItemHtml,
  type InputOf,
  listChanges,
  listHistory,
  listItems,
  listItemVersions,
  searchItems,
} from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";
import { exportEndpoint } from "./export.ts";

const READING = { method: "get", tag: "Items" } as const;
const FILTERS = ["url", "title", "text", "run", "skipRemoved", "dedupe"] as const;
const PAGE = ["fields", "limit", "cursor"] as const;
const ONE_ITEM = ["spider", "id", "project"] as const;
const BOUNDED = "A page also ends at 2 MiB, so it may have fewer entries than the limit although another follows.";
/** Each may read all of a spider's items, and takes its share of the event loop meanwhile. */
const MAX_SCANS_AT_ONCE = 256;

async function itemEndpoint(): Promise<Endpoint> {
  const endpoint = await endpointFor(findItem, {
    ...READING,
    path: "/spiders/{spider}/items/{id}",
    id: "getItem",
    summary: "Read one item",
    takes: [...ONE_ITEM, "fields"],
    hides: ["spider"],
  });
  // What is left is an entry of the list, which has a name in the document.
  return { ...endpoint, output: (await listItems.schemas()).output.shape.data.element } as Endpoint;
}

async function htmlEndpoint(): Promise<Endpoint> {
  return {
    ...READING,
    path: "/spiders/{spider}/items/{id}/html",
    id: "getItemHtml",
    summary: "Read the page that an item came from",
    description: "It is sent as plain text in UTF-8, so that a browser runs and loads nothing of it.",
    input: (await getItemHtml.schemas()).input,
    contentTypes: ["text/plain"],
    async respond(input, { runtime, http, signal }) {
      const { html } = await getItemHtml(runtime, input as InputOf<typeof getItemHtml>, { signal });
      // As text/html, no policy would keep a <link rel="preconnect"> from reaching its host.
      return http.body(html, 200, { "content-type": "text/plain; charset=utf-8" });
    },
  };
}

export function itemEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(listItems, {
      ...READING,
      path: "/spiders/{spider}/items",
      id: "listItems",
      summary: "List a spider's items",
      description: BOUNDED,
      takes: ["spider", "project", ...FILTERS, "order", ...PAGE],
      maxAtOnce: MAX_SCANS_AT_ONCE,
    }),
    itemEndpoint(),
    endpointFor(listItemVersions, {
      ...READING,
      path: "/spiders/{spider}/items/{id}/versions",
      id: "listItemVersions",
      summary: "List an item's versions, newest first, each with its diff",
      description: BOUNDED,
      takes: [...ONE_ITEM, ...PAGE],
    }),
    htmlEndpoint(),
    exportEndpoint(),
    endpointFor(searchItems, {
      ...READING,
      path: "/search",
      id: "searchItems",
      summary: "Search the items of a spider or a project, best first",
      description: BOUNDED,
      takes: ["query", "spider", "project", ...FILTERS, ...PAGE],
      maxAtOnce: MAX_SCANS_AT_ONCE,
    }),
    endpointFor(listChanges, {
      ...READING,
      path: "/changes",
      id: "listChanges",
      summary: "List what is new, changed or removed in a spider or a project",
      description: BOUNDED,
      takes: ["spider", "project", "after", ...PAGE],
    }),
    endpointFor(listHistory, {
      ...READING,
      path: "/history",
      id: "listHistory",
      summary: "List every change in a spider or a project, newest first, each with its diff",
      description: BOUNDED,
      takes: ["spider", "project", "change", ...PAGE],
      maxAtOnce: MAX_SCANS_AT_ONCE,
    }),
  ]);
}
