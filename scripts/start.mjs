// `npm start` runs the demo, and `npm start -- ARGS` the CLI; both install and build first if that is needed.
import { pathToFileURL } from "node:url";
import { buildIfStale, CLI, install } from "./steps.mjs";

install();
buildIfStale();
if (process.argv.length === 2) process.argv.push("demo");
// npm runs scripts in the package's folder, but the user's paths are relative to their own.
process.chdir(process.env.INIT_CWD ?? ".");
await import(pathToFileURL(CLI).href);
