// What both databases refuse, in the same words.
import { ConfigError, ScrapaiError } from "../core/errors.ts";

/** The reassurance that ends the message of a failure in mid-crawl. */
export const KEPT = "What was stored is safe, and a crawl resumes when you run it again.";

export const alreadyRunning = ({ name }: { name: string }, how = "Wait for that crawl, or stop it.") =>
  new ScrapaiError("already_running", `"${name}" is being crawled right now. ${how}`);

export const foreignDatabase = (location: string) =>
  new ScrapaiError(
    "database_foreign",
    `${location}: another program wrote this database. Point DATABASE_URL or DATA_DIR elsewhere; "scrapai db transfer" then copies Python ScrapAI's data in.`,
  );

export const newerDatabase = (location: string) =>
  new ScrapaiError("database_newer", `${location}: a newer scrapai wrote this database. Upgrade scrapai to open it.`);

export const unwantedSql = () =>
  new ConfigError({
    key: "SQL",
    problem: "only SELECT, UPDATE and DELETE are allowed",
    fix: "Give one such statement.",
  });

export const wrongSql = (problem: string) =>
  new ConfigError({
    key: "SQL",
    problem,
    fix: '"scrapai db tables" and "scrapai db inspect TABLE" show what there is.',
  });
