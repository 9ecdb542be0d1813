import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { inject } from "vitest";

/** A new, empty database. It goes with its server. */
export function postgresDatabase(server = inject("postgres")) {
  const name = `test_${randomBytes(6).toString("hex")}`;
  const run = (database, sql) =>
    execFileSync(server.psql, ["-XAtq", "-vON_ERROR_STOP=1", `${server.url}/${database}`], {
      input: sql,
      encoding: "utf8",
    });
  run("postgres", `create database ${name}`);
  return {
    url: `${server.url}/${name}`,
    run: (sql) => run(name, sql),
    query(sql, ...parameters) {
      const filled = sql.replaceAll("?", () => `$text$${parameters.shift()}$text$`);
      return JSON.parse(run(name, `select coalesce(json_agg(found), '[]') from (${filled}) found`));
    },
  };
}
