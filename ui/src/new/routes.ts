import { createRoute } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

export const newRoutes = [
  createRoute({ getParentRoute: () => rootRoute, path: "/new", validateSearch: textParams("url", "job") }),
] as const;
