import type { DefinitionChange, SavedVersion } from "../app/index.ts";
import { oneLine } from "./terminal.ts";

const MAX_VALUE_CHARS = 160;

export const valueText = (value: unknown) =>
  value === null ? "nothing" : oneLine(JSON.stringify(value), MAX_VALUE_CHARS);

export const changeLine = ({ key, before, after }: DefinitionChange) =>
  `  ${key}: ${valueText(before)} -> ${valueText(after)}`;

export const savedLine = ({ version, file }: SavedVersion) =>
  `Saved as version ${version}${file ? `, and in ${file}` : ""}.`;
