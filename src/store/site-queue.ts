// The queue of sites that wait for a spider. Entries have the field names that the commands print.

export const QUEUE_STATUSES = ["pending", "processing", "completed", "failed"] as const;
export type QueueStatus = (typeof QUEUE_STATUSES)[number];

export interface QueueEntry {
  id: number;
  project_name: string;
  website_url: string;
  custom_instruction: string | null;
  status: QueueStatus;
  priority: number;
  processing_by: string | null;
  locked_at: string | null;
  error_message: string | null;
  retry_count: number;
  created_at: string;
  updated_at: string;
  completed_at: string | null;
}

export type NewQueueEntry = Pick<QueueEntry, "project_name" | "website_url" | "priority"> &
  Partial<Omit<QueueEntry, "id">>;

export interface SiteQueue {
  /** Adds all or none. A URL that its project has already, with or without a final slash, is skipped, and gives the id that it has. */
  add(entries: readonly NewQueueEntry[]): Promise<{ id: number; added: boolean }[]>;
  find(id: number): Promise<QueueEntry | undefined>;
  /** Highest priority first, then oldest. */
  list(project: string, statuses: readonly QueueStatus[], limit: number | undefined): Promise<QueueEntry[]>;
  counts(): Promise<{ project: string; status: QueueStatus; count: number }[]>;
  /** No two callers get the same entry. */
  claimNext(project: string, claimant: string): Promise<QueueEntry | undefined>;
  update(id: number, change: (entry: QueueEntry) => Partial<QueueEntry>): Promise<QueueEntry | undefined>;
  remove(id: number): Promise<void>;
  /** Returns how many were removed. */
  clear(project: string, statuses: readonly QueueStatus[]): Promise<number>;
}
