import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { setUp, verifySetup } from "../../src/app/index.ts";
import { workspace } from "../helpers/workspace.ts";

test("verifying creates nothing, and setting up creates what is missing in the runtime's root", async () => {
  const space = workspace(null);
  expect(await space.run(verifySetup)).toMatchObject({ ok: false });
  expect(readdirSync(space.folder)).toEqual([]);
  const { ok, checks } = await space.run(setUp, { skipDeps: true });
  expect(ok).toBe(true);
  expect(checks).toContainEqual({ name: ".env", status: "ok", message: "readable by its owner alone" });
  expect(readdirSync(space.folder).sort()).toEqual([".env", "data"]);
});
