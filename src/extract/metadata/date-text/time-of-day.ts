// Reads the time that may follow a day.

const ZONE_OFFSETS: Record<string, string> = {
  Z: "Z",
  UTC: "Z",
  GMT: "Z",
  BST: "+01:00",
  CET: "+01:00",
  CEST: "+02:00",
  EST: "-05:00",
  EDT: "-04:00",
  CDT: "-05:00",
  MST: "-07:00",
  MDT: "-06:00",
  PST: "-08:00",
  PDT: "-07:00",
  JST: "+09:00",
};

const LEAD = String.raw`^(?:T|[\s,|·@-]*(?:at|um|à|a las)?\s*)`;
const CLOCK = String.raw`(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)?`;
const HALF_OF_DAY = String.raw`(?<half>[ap])\.?m\b\.?`;
const OFFSET = String.raw`(?:GMT|UTC)?(?<sign>[+-])(?<offsetHours>0\d|1[0-4]):?(?<offsetMinutes>[0-5]\d)?(?![\d:])`;
const ZONE = String.raw`(?<zone>[A-Z]{1,4})\b`;
const TIME = new RegExp(String.raw`${LEAD}${CLOCK}\s*(?:${HALF_OF_DAY})?\s*(?:${OFFSET}|${ZONE})?`, "i");

type TimeParts = Partial<Record<string, string>>;

function hourOf({ hour, half }: TimeParts): number {
  if (!half) return Number(hour);
  return (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0);
}

function offsetOf({ sign, offsetHours, offsetMinutes = "00", zone = "" }: TimeParts): string {
  return sign ? `${sign}${offsetHours}:${offsetMinutes}` : (ZONE_OFFSETS[zone.toUpperCase()] ?? "");
}

/** `T21:30:00+01:00` for a text that starts with " at 9:30 pm CET". Empty if it starts with no time. */
export function isoTime(textAfterDay: string): string {
  const parts = TIME.exec(textAfterDay)?.groups;
  if (!parts) return "";
  const hour = hourOf(parts);
  const { minute, second = "00" } = parts;
  const exists = hour < 24 && Number(minute) < 60 && Number(second) < 60;
  return exists ? `T${String(hour).padStart(2, "0")}:${minute}:${second}${offsetOf(parts)}` : "";
}
