import type { Command } from "commander";
import { type CommonFlags, jsonFlag } from "../options.ts";
import { report, table } from "../terminal.ts";

export function addProjects(program: Command): void {
  program
    .command("projects")
    .description("list the projects")
    .command("list")
    .description("list each project with its spiders and queue entries")
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => {
      const { listProjects } = await import("../../app/admin/database.ts");
      report(flags, await listProjects(flags), (projects) =>
        projects.length === 0
          ? ["No projects yet."]
          : table([
              ["project", "spiders", "queue"],
              ...projects.map(({ name, spiders, queue }) => [name, String(spiders), String(queue)]),
            ]),
      );
    });
}
