import { expect, test } from "vitest";
import { PageError, ScrapaiError, writeFailure } from "../../src/app/index.ts";
import { failureOf } from "../../src/server/http/failures.ts";

const FILE = "/srv/scrapai/data/items.jsonl";

test.each([
  [writeFailure(FILE, Object.assign(new Error("no room"), { code: "EIO" })), 500],
  [new ScrapaiError("disk_full", `${FILE}: the disk is full`), 507],
  [new ScrapaiError("database_unavailable", `${FILE} is locked`), 503],
  [new TypeError(`cannot read ${FILE}`), 500],
])("a fault of the server's machine names none of its files: %s", (error, status) => {
  expect(error.message).toContain(FILE);
  expect(failureOf(error)).toMatchObject({ status, message: expect.not.stringContaining("/srv") });
});

test("a site's fault is not the caller's, even under a code that is ours too", () => {
  expect(failureOf(new PageError("bad_json", "the reply is not JSON")).status).toBe(422);
  expect(failureOf(new ScrapaiError("bad_json", "the body is not JSON")).status).toBe(400);
});
