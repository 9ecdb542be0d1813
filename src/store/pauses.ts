/** The pauses that hosts have asked for, which bind every spider. Hosts are `URL.host`; times are in milliseconds since 1970. */
export interface HostPauses {
  /** The end of each pause that has not ended yet. */
  list(): Promise<Map<string, number>>;
  /** A longer pause that is stored already stands. */
  record(host: string, until: number): Promise<void>;
  lift(host: string): Promise<void>;
}
