import type { Command } from "commander";
import { listProjects } from "../../app/index.ts";
import { type CommonFlags, jsonFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { report, table } from "../terminal.ts";

async function list(flags: CommonFlags): Promise<void> {
  const projects = await listProjects(runtime(), {});
  const rows = projects.map(({ name, spiders, queue }) => [name, String(spiders), String(queue)]);
  report(flags, projects, () =>
    rows.length === 0 ? ["No projects yet."] : table([["project", "spiders", "queue"], ...rows]),
  );
}

export function addProjects(program: Command): void {
  program
    .command("projects")
    .description("list the projects")
    .command("list")
    .description("list each project with its spiders and queue entries")
    .addOption(jsonFlag())
    .action(list);
}
