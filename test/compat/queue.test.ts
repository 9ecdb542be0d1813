import { hostname } from "node:os";
import { expect, test } from "vitest";
import { workspace } from "../helpers/workspace.ts";

const queueIn =
  (space) =>
  async (...args) =>
    (await space.cli(["queue", ...args, "--json"])).json();

test("an entry is added, claimed, failed, retried, completed and cleaned up", async () => {
  const space = workspace();
  const queue = queueIn(space);
  expect(
    (await space.cli(["queue", "add", "https://www.my-site.example/", "-m", "Only the news", "--priority", "9"]))
      .stdout,
  ).toContain("with id 1");
  await queue("add", "https://b.example");
  await queue("add", "https://c.example", "--project", "other");
  expect(await queue("add", "https://b.example/")).toMatchObject({ id: 2, added: false });
  expect(await queue("next")).toMatchObject({
    id: 1,
    status: "processing",
    custom_instruction: "Only the news",
    processing_by: expect.stringContaining(`@${hostname()}`),
  });
  expect(await queue("fail", "1", "-m", "Blocked")).toMatchObject({ status: "failed", error_message: "Blocked" });
  expect(await queue("list")).toMatchObject([{ id: 2, priority: 5 }]);
  expect(await queue("list", "--status", "failed")).toMatchObject([{ id: 1 }]);
  expect(await queue("list", "--all", "--limit", "1")).toMatchObject([{ id: 1 }]);
  expect((await space.cli(["queue", "list", "--all", "--count"])).stdout).toBe("2\n");
  expect(await queue("retry", "1")).toMatchObject({
    status: "pending",
    error_message: null,
    processing_by: null,
    locked_at: null,
    retry_count: 1,
  });

  expect((await queue("complete", "1")).error.message).toContain('no spider "my_site_example"');
  await space.cli(["spiders", "import", space.write("my_site_example.json", {})]);
  expect((await queue("complete", "1")).error.message).toContain("final_spider.json is missing");
  space.write("data/default/my_site_example/analysis/final_spider.json", {});
  expect(await queue("complete", "1")).toMatchObject({ status: "completed", completed_at: expect.any(String) });
  expect(await queue("complete", "2", "--spider", "my_site_example")).toMatchObject({ status: "completed" });
  expect(await queue("complete", "3", "--force")).toMatchObject({ status: "completed" });
  expect((await space.cli(["projects", "list", "--json"])).json()).toEqual([
    { name: "default", spiders: 1, queue: 2 },
    { name: "other", spiders: 0, queue: 1 },
  ]);

  expect((await space.cli(["queue", "cleanup"])).status).toBe(2);
  expect((await space.cli(["queue", "cleanup", "--all"], { input: "n\n" })).stdout).toContain("Removed 0");
  expect(await queue("cleanup", "--failed", "-f")).toEqual({ removed: 0 });
  expect(await queue("cleanup", "--completed", "-f")).toEqual({ removed: 2 });
  expect(await queue("remove", "3")).toMatchObject({ id: 3 });
  expect((await space.cli(["queue", "remove", "3"])).status).toBe(1);
});

test("claims made at once never share an entry", async () => {
  const space = workspace();
  const queue = queueIn(space);
  space.write("sites.json", [
    { url: "https://a.example", priority: "high" },
    { URL: "https://b.example", priority: 1 },
    { url: "https://c.example" },
    { custom_instruction: "No URL" },
    { url: "https://a.example" },
  ]);
  expect(await queue("bulk", "sites.json", "--priority", "7")).toMatchObject({ added: 3, skipped: 2 });
  const claimed = await Promise.all([1, 2, 3, 4].map(() => queue("next")));
  expect(claimed.map((entry) => entry && `${entry.id}:${entry.priority}`).sort()).toEqual(["1:7", "2:1", "3:7", null]);
});

test("a spreadsheet's CSV adds every URL", async () => {
  const space = workspace();
  space.write(
    "sites.csv",
    '\ufeffSites for "March", to do;;\r\n\r\nPriority; URL ;Custom Instruction\r\n8;https://a.example/x,y;"News; no sport"\r\n;;\r\nsoon; b.example ;\r\n',
  );
  expect((await space.cli(["queue", "bulk", "sites.csv"])).stdout).toBe("Added 2, skipped 0.\n");
  expect(await queueIn(space)("list")).toMatchObject([
    { website_url: "https://a.example/x,y", priority: 8, custom_instruction: "News; no sport" },
    { website_url: "https://b.example", priority: 5, custom_instruction: null },
  ]);
});
