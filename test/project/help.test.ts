import { Command } from "commander";
import { expect, test } from "vitest";
import { addCommands } from "../../src/cli/help.ts";
import { workspace } from "../helpers/workspace.ts";

test("every command is in a group", () => {
  const program = new Command();
  addCommands(program);
  const listed = program.createHelp().visibleCommands(program);
  expect(listed.length).toBeGreaterThan(30);
  expect(listed.filter((command) => !command.helpGroup()).map((command) => command.name())).toEqual([]);
});

test("--help says where to start, and lists the common commands first", async () => {
  const { status, stdout } = await workspace().cli(["--help"]);
  expect(status).toBe(0);
  expect(stdout).toContain('Start with "scrapai demo"');
  const names = Array.from(stdout.matchAll(/^ {2}([a-z-]+) {2}/gm), ([, name]) => name);
  expect(names.filter((name) => !name.startsWith("-")).slice(0, 4)).toEqual(["new", "crawl", "show", "export"]);
  expect(stdout).not.toContain("Commands:");
});
