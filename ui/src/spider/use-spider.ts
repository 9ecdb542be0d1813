import { useParams } from "@tanstack/react-router";
import { useRead } from "../api/hooks.ts";
import { useProject } from "../shell/address.ts";

/** The inputs that name the spider of the current address, for any route under `/spiders/{spider}`. */
export function useSpiderKey(): { spider: string; project: string | undefined } {
  const { spider = "" } = useParams({ strict: false });
  return { spider, project: useProject() };
}

export const useSpider = () => useRead("GET /spiders/{spider}", useSpiderKey());
