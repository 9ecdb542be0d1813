import { hostname } from "node:os";
import { expect, test } from "vitest";
import {
  addSite,
  addSites,
  claimSite,
  cleanUpSites,
  completeSite,
  failSite,
  importSpider,
  listProjects,
  listSites,
  QUEUE_STATUSES,
  removeSite,
  retrySite,
} from "../../src/app/index.ts";
import { workspace } from "../helpers/workspace.ts";

test("an entry is added, claimed, failed, retried, completed and cleaned up", async () => {
  const space = workspace();
  const listed = async (input = {}) => (await space.run(listSites, input)).entries;
  await space.run(addSite, { url: "https://www.my-site.example/", message: "Only the news", priority: 9 });
  await space.run(addSite, { url: "https://b.example" });
  await space.run(addSite, { url: "https://c.example", project: "other" });
  expect(await space.run(addSite, { url: "https://b.example/" })).toMatchObject({ id: 2, added: false });
  expect(await space.run(claimSite)).toMatchObject({
    id: 1,
    status: "processing",
    custom_instruction: "Only the news",
    processing_by: expect.stringContaining(`@${hostname()}`),
  });
  expect(await space.run(failSite, { id: 1, message: "Blocked" })).toMatchObject({
    status: "failed",
    error_message: "Blocked",
  });
  expect(await listed()).toMatchObject([{ id: 2, priority: 5 }]);
  expect(await listed({ statuses: ["failed"] })).toMatchObject([{ id: 1 }]);
  expect(await space.run(listSites, { statuses: QUEUE_STATUSES, limit: 1 })).toMatchObject({
    entries: [{ id: 1 }],
    count: 2,
  });
  expect(await space.run(retrySite, { id: 1 })).toMatchObject({
    status: "pending",
    error_message: null,
    processing_by: null,
    locked_at: null,
    retry_count: 1,
  });

  const complete = (input) => space.run(completeSite, input);
  await expect(complete({ id: 1 })).rejects.toThrow('no spider "my_site_example"');
  space.write("my_site_example.json", {});
  await space.run(importSpider, { spider: "my_site_example.json" });
  await expect(complete({ id: 1 })).rejects.toThrow("final_spider.json is missing");
  space.write("data/default/my_site_example/analysis/final_spider.json", {});
  expect(await complete({ id: 1 })).toMatchObject({ status: "completed", completed_at: expect.any(String) });
  expect(await complete({ id: 2, spider: "my_site_example" })).toMatchObject({ status: "completed" });
  expect(await complete({ id: 3, force: true })).toMatchObject({ status: "completed" });
  expect(await space.run(listProjects)).toEqual([
    { name: "default", spiders: 1, queue: 2 },
    { name: "other", spiders: 0, queue: 1 },
  ]);

  expect(await space.run(cleanUpSites, { statuses: ["failed"] })).toEqual({ removed: 0 });
  expect(await space.run(cleanUpSites, { statuses: ["completed"] })).toEqual({ removed: 2 });
  expect(await space.run(removeSite, { id: 3 })).toMatchObject({ id: 3 });
  await expect(space.run(removeSite, { id: 3 })).rejects.toMatchObject({ code: "no_such_entry" });
});

test("the commands print what they did, and cleanup asks first", async () => {
  const space = workspace();
  const queue = (line, input = "") => space.command(["queue", ...line.split(" ")], { input });
  expect((await queue("add https://a.example/ -m News --priority 9")).stdout).toContain("with id 1");
  expect((await queue("bulk -", "b.example\nc.example\n")).stdout).toBe("Added 2, skipped 0.\n");
  expect((await queue("fail 1 -m Blocked --json")).json()).toMatchObject({
    custom_instruction: "News",
    priority: 9,
    error_message: "Blocked",
  });
  expect((await queue("list --all --count")).stdout).toBe("3\n");
  expect((await queue("cleanup")).status).toBe(2);
  expect((await queue("cleanup --all", "n\n")).stdout).toContain("Removed 0");
  expect((await queue("cleanup --failed -f --json")).json()).toEqual({ removed: 1 });
  expect((await queue("remove 1")).status).toBe(1);
});

test("claims made at once never share an entry", async () => {
  const space = workspace();
  space.write("sites.json", [
    { url: "https://a.example", priority: "high" },
    { URL: "https://b.example", priority: 1 },
    { url: "https://c.example" },
    { custom_instruction: "No URL" },
    { url: "https://a.example" },
  ]);
  expect(await space.run(addSites, { file: "sites.json", priority: 7 })).toMatchObject({ added: 3, skipped: 2 });
  // Each claim has a process of its own, since only those race for SQLite's file.
  const claimed = await Promise.all(
    [1, 2, 3, 4].map(async () => (await space.cli(["queue", "next", "--json"])).json()),
  );
  expect(claimed.map((entry) => entry && `${entry.id}:${entry.priority}`).sort()).toEqual(["1:7", "2:1", "3:7", null]);
});

test("a spreadsheet's CSV adds every URL", async () => {
  const space = workspace();
  space.write(
    "sites.csv",
    '\ufeffSites for "March", to do;;\r\n\r\nPriority; URL ;Custom Instruction\r\n8;https://a.example/x,y;"News; no sport"\r\n;;\r\nsoon; b.example ;\r\n',
  );
  expect(await space.run(addSites, { file: "sites.csv" })).toMatchObject({ added: 2, skipped: 0 });
  expect((await space.run(listSites)).entries).toMatchObject([
    { website_url: "https://a.example/x,y", priority: 8, custom_instruction: "News; no sport" },
    { website_url: "https://b.example", priority: 5, custom_instruction: null },
  ]);
});
