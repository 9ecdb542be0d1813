import {
  checkDraft,
  deleteSpider,
  pageOfProjects,
  pageOfSpiders,
  pageOfVersions,
  previewSpider,
  readSpider,
  readVersion,
  rollBackSpider,
  saveDraft,
  setSpiderActive,
  spiderFileSchema,
} from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

const tag = "Spiders";
const MAX_PREVIEWS_AT_ONCE = 16;

export function spiderEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(pageOfProjects, {
      method: "get",
      path: "/projects",
      id: "listProjects",
      tag,
      summary: "List the projects, by name",
      description: "A project exists as long as it has a spider.",
      takes: ["limit", "cursor"],
    }),
    endpointFor(pageOfSpiders, {
      method: "get",
      path: "/spiders",
      id: "listSpiders",
      tag,
      summary: "List a project's spiders, by name",
      takes: ["project", "name", "active", "limit", "cursor"],
    }),
    endpointFor(readSpider, {
      method: "get",
      path: "/spiders/{spider}",
      id: "getSpider",
      tag,
      summary: "Read a spider with its definition",
      takes: ["spider", "project"],
    }),
    endpointFor(saveDraft, {
      method: "put",
      path: "/spiders/{spider}",
      id: "saveSpider",
      tag,
      summary: "Create a spider, or save a new version",
      description: `Give \`definition\` or \`text\`. To change a spider, also give the \`version\` that you read as \`base_version\`.
The answer is 409 if another has been saved since, or if the spider exists and you gave none. Its items stay.
A \`text\` is kept as it is, and a \`definition\` is written into the stored text, which keeps its comments.`,
      takes: ["spider", "project", "definition", "text", "baseVersion"],
    }),
    endpointFor(setSpiderActive, {
      method: "patch",
      path: "/spiders/{spider}",
      id: "updateSpider",
      tag,
      summary: "Enable or disable a spider",
      takes: ["spider", "project", "active"],
    }),
    endpointFor(deleteSpider, {
      method: "delete",
      path: "/spiders/{spider}",
      id: "deleteSpider",
      tag,
      summary: "Delete a spider with all that it has stored",
      description: "The answer is 409 while it is being crawled.",
      takes: ["spider", "project"],
    }),
    endpointFor(checkDraft, {
      method: "post",
      path: "/spiders/{spider}/check",
      id: "checkSpider",
      tag,
      summary: "Check a definition, and save nothing",
      description: "The spider need not exist. A faulty definition is answered 200, with `valid` false.",
      takes: ["spider", "project", "definition", "text"],
    }),
    endpointFor(previewSpider, {
      method: "post",
      path: "/spiders/{spider}/preview",
      id: "previewSpider",
      tag,
      summary: "Try a definition on a few kept pages, beside the stored items",
      description: "It makes no request and saves nothing. Without `definition` or `text` it tries the stored one.",
      maxAtOnce: MAX_PREVIEWS_AT_ONCE,
      takes: ["spider", "project", "definition", "text", "limit", "urls"],
    }),
    endpointFor(pageOfVersions, {
      method: "get",
      path: "/spiders/{spider}/versions",
      id: "listVersions",
      tag,
      summary: "List a spider's versions with their changes, newest first",
      takes: ["spider", "project", "limit", "cursor"],
    }),
    endpointFor(readVersion, {
      method: "get",
      path: "/spiders/{spider}/versions/{version}",
      id: "getVersion",
      tag,
      summary: "Read one version with its definition",
      takes: ["spider", "version", "project"],
    }),
    endpointFor(rollBackSpider, {
      method: "post",
      path: "/spiders/{spider}/rollback",
      id: "rollBackSpider",
      tag,
      summary: "Save an earlier version as the newest",
      takes: ["spider", "project", "version", "baseVersion"],
      hides: ["file"],
    }),
    endpointFor(spiderFileSchema, {
      method: "get",
      path: "/spider-schema",
      id: "getSpiderSchema",
      tag,
      summary: "Read the JSON Schema of a spider's definition",
      description: "It also has the settings that only the server's operator may set.",
      takes: [],
    }),
  ]);
}
