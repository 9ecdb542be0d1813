import { createRoute } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

export const activityRoutes = [
  createRoute({ getParentRoute: () => rootRoute, path: "/activity", validateSearch: textParams("spider") }),
  createRoute({ getParentRoute: () => rootRoute, path: "/activity/$job" }),
] as const;
