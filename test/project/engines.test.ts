import { readFileSync } from "node:fs";
import { join } from "node:path";
import { satisfies, subset } from "semver";
import { expect, test } from "vitest";
import { ROOT } from "../helpers/workspace.ts";

const read = (name) => JSON.parse(readFileSync(join(ROOT, name), "utf8"));
const supported = read("package.json").engines.node;

test("every package that users install runs on every Node that `engines` allows", () => {
  const limited = Object.entries(read("package-lock.json").packages).filter(
    ([, { dev, engines }]) => !dev && engines?.node,
  );
  expect(limited.length).toBeGreaterThan(10);
  const narrower = limited.filter(([, { engines }]) => !subset(supported, engines.node));
  expect(narrower.map(([path, { engines }]) => `${path}: ${engines.node}`)).toEqual([]);
});

test("`engines` allows the long-term releases, but not those on which better-sqlite3 aborts", () => {
  const allowed = ["20.19.0", "22.12.0", "24.16.0", "24.19.0", "24.21.0", "24.23.0"].filter((one) =>
    satisfies(one, supported),
  );
  expect(allowed).toEqual(["20.19.0", "22.12.0", "24.16.0", "24.23.0"]);
});
