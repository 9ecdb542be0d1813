import { createRoute } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { spiderRoute } from "../spider/routes.ts";

export const healthTabs = [
  createRoute({ getParentRoute: () => spiderRoute, path: "health", validateSearch: textParams("job") }),
] as const;
