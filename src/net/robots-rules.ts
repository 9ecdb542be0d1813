// Reads the groups of a robots.txt, and picks the rule for a URL (RFC 9309).
import { isUtf8 } from "node:buffer";
import { productName, productTokens } from "./robots-agent.ts";
import { RobotsPattern, robotsPath } from "./robots-pattern.ts";

export interface Robots {
  /** The line that disallows the URL, or nothing if it is allowed. */
  disallowingLine(url: string): number | undefined;
  crawlDelayMs: number;
}

interface RobotsLine {
  pattern: RobotsPattern;
  allows: boolean;
  line: number;
}

interface Group {
  agents: Set<string>;
  rules: RobotsLine[];
  delaySeconds: number;
}

/** Both have one character for each byte, so that a file which is not in UTF-8 still names its own URLs. */
function keyAndValue(line: string): { key: string; value: string } {
  const bytes = Buffer.from(line.split("#", 1)[0] ?? "", "latin1");
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  // Trimming the decoded text also removes a byte order mark and no-break spaces.
  const [key = "", ...rest] = bytes.toString(encoding).split(":");
  return { key: key.trim().toLowerCase(), value: Buffer.from(rest.join(":").trim(), encoding).toString("latin1") };
}

/** Adds a line to its group, unless it is of a kind that we do not read. */
function addLine(group: Group, key: string, value: string, line: number): void {
  if (key === "user-agent") group.agents.add(productName(value));
  if (key === "crawl-delay" && Number.isFinite(Number(value))) group.delaySeconds = Number(value);
  if (isRule(key) && value) group.rules.push({ pattern: new RobotsPattern(value), allows: key === "allow", line });
}

const isRule = (key: string) => key === "allow" || key === "disallow";

/** A group begins with one or more `User-agent` lines. After its first rule, such a line begins the next group. */
function groupsOf(file: Buffer): Group[] {
  const groups: Group[] = [];
  let takesAgents = false;
  const lines = file.toString("latin1").split(/\r\n?|\n/);
  for (const [index, line] of lines.entries()) {
    const { key, value } = keyAndValue(line);
    if (key === "user-agent" && !takesAgents) {
      groups.push({ agents: new Set(), rules: [], delaySeconds: 0 });
      takesAgents = true;
    }
    const group = groups.at(-1);
    if (group) addLine(group, key, value, index + 1);
    // The RFC lets only a rule end the list of agents, but a delay that stands apart is not meant for the next agent.
    if (isRule(key) || (key === "crawl-delay" && isSetApart(lines, index))) takesAgents = false;
  }
  return groups;
}

/** Whether a blank line or a comment follows. */
function isSetApart(lines: string[], index: number): boolean {
  return /^\s*(?:#|$)/.test(lines[index + 1] ?? "");
}

/** All the groups that have the agent's name, or else all those for `*`. */
function groupsFor(groups: Group[], userAgent: string): Group[] {
  const name = productTokens(userAgent).find((token) => groups.some(({ agents }) => agents.has(token))) ?? "*";
  return groups.filter(({ agents }) => agents.has(name));
}

export function parseRobots(file: Buffer, userAgent: string): Robots {
  const groups = groupsFor(groupsOf(file), userAgent);
  const rules = groups
    .flatMap((group) => group.rules)
    .sort((one, other) => other.pattern.length - one.pattern.length || Number(other.allows) - Number(one.allows));
  return {
    disallowingLine(url) {
      const path = robotsPath(new URL(url));
      if (path.octets === "/robots.txt") return undefined;
      const rule = rules.find(({ pattern }) => pattern.matches(path));
      return rule?.allows ? undefined : rule?.line;
    },
    crawlDelayMs: groups.reduce((longest, { delaySeconds }) => Math.max(longest, delaySeconds), 0) * 1000,
  };
}
