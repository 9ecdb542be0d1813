// The licences of the packages whose code a bundle holds, which must travel with it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LEGAL_FILE = /^(?:licen[cs]e|copying|notice)/i;

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  const heading = `== ${name} ${version} (${license ?? "see below"})`;
  return [heading, ...(author ? [`By ${author.name ?? author}`] : []), ...texts].join("\n\n");
}

/** @param {string[]} modules the paths of the bundled files */
export function licencesOf(modules) {
  const folders = new Set(modules.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  return `${[...new Set([...folders].map(noticeOf))].sort().join("\n\n\n")}\n`;
}
