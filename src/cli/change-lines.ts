import type { Change, Saved } from "../app/spiders/versions.ts";
import { oneLine } from "./terminal.ts";

const MAX_VALUE_CHARS = 160;

export const valueText = (value: unknown) =>
  value === null ? "nothing" : oneLine(JSON.stringify(value), MAX_VALUE_CHARS);

export const changeLine = ({ key, before, after }: Change) => `  ${key}: ${valueText(before)} -> ${valueText(after)}`;

export const savedLine = ({ version, file }: Saved) => `Saved as version ${version}${file ? `, and in ${file}` : ""}.`;
