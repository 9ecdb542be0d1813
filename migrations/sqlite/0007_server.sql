CREATE TABLE `jobs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`uuid` text NOT NULL,
	`kind` text NOT NULL,
	`project` text NOT NULL,
	`spider` text,
	`state` text NOT NULL,
	`lane` text NOT NULL,
	`locks_spider` integer NOT NULL,
	`is_listed` integer NOT NULL,
	`is_delegated` integer DEFAULT false NOT NULL,
	`is_cancelling` integer DEFAULT false NOT NULL,
	`seat` integer,
	`attempts` integer DEFAULT 0 NOT NULL,
	`crashes` integer DEFAULT 0 NOT NULL,
	`ran_ms` integer DEFAULT 0 NOT NULL,
	`log_length` integer DEFAULT 0 NOT NULL,
	`keep_ms` integer NOT NULL,
	`expires_at` integer,
	`created_at` text NOT NULL,
	`queued_at` text NOT NULL,
	`started_at` text,
	`ended_at` text,
	`idempotency_key` text,
	`caller` text,
	`waiting_for` text,
	`progress` text,
	`error` text,
	`input` text NOT NULL,
	`checkpoint` text,
	`result` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `jobs_uuid_unique` ON `jobs` (`uuid`);--> statement-breakpoint
CREATE UNIQUE INDEX `jobs_by_key` ON `jobs` (`idempotency_key`);--> statement-breakpoint
CREATE INDEX `jobs_by_state` ON `jobs` (`state`);--> statement-breakpoint
CREATE INDEX `jobs_by_project` ON `jobs` (`project`,`is_listed`);--> statement-breakpoint
CREATE INDEX `jobs_by_spider` ON `jobs` (`project`,`spider`);--> statement-breakpoint
CREATE INDEX `jobs_by_expiry` ON `jobs` (`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
CREATE TABLE `job_logs` (
	`job_uuid` text NOT NULL,
	`number` integer NOT NULL,
	`at` text NOT NULL,
	`level` text NOT NULL,
	`message` text NOT NULL,
	PRIMARY KEY(`job_uuid`, `number`),
	FOREIGN KEY (`job_uuid`) REFERENCES `jobs`(`uuid`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `job_ledgers` (
	`job_uuid` text PRIMARY KEY NOT NULL,
	`ledger` text NOT NULL,
	FOREIGN KEY (`job_uuid`) REFERENCES `jobs`(`uuid`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `job_files` (
	`job_uuid` text NOT NULL,
	`part` integer NOT NULL,
	`bytes` blob NOT NULL,
	PRIMARY KEY(`job_uuid`, `part`),
	FOREIGN KEY (`job_uuid`) REFERENCES `jobs`(`uuid`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `schedules` (
	`spider_id` integer NOT NULL,
	`kind` text NOT NULL,
	`cron` text NOT NULL,
	`timezone` text NOT NULL,
	`shards` integer,
	`since` text,
	`next_at` integer NOT NULL,
	PRIMARY KEY(`spider_id`, `kind`),
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `schedules_by_next` ON `schedules` (`next_at`);--> statement-breakpoint
CREATE TABLE `last_firings` (
	`spider_id` integer NOT NULL,
	`kind` text NOT NULL,
	`due_at` integer NOT NULL,
	`message` text NOT NULL,
	`job_uuid` text,
	PRIMARY KEY(`spider_id`, `kind`),
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `webhooks` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`spider` text,
	`url` text NOT NULL,
	`events` text NOT NULL,
	`change_kinds` text NOT NULL,
	`max_bytes` integer NOT NULL,
	`secret` text NOT NULL,
	`old_secret` text,
	`old_secret_until` integer DEFAULT 0 NOT NULL,
	`is_paused` integer DEFAULT false NOT NULL,
	`revision` integer DEFAULT 0 NOT NULL,
	`cursor` integer NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`failing_since` text,
	`next_try_at` integer DEFAULT 0 NOT NULL,
	`created_at` text NOT NULL,
	`headers` text NOT NULL,
	`attempts` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `webhook_events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`webhook_id` integer NOT NULL,
	`spider_id` integer NOT NULL,
	`is_sent` integer DEFAULT false NOT NULL,
	`after_seq` integer NOT NULL,
	`unnumbered` integer NOT NULL,
	`type` text NOT NULL,
	`at` text NOT NULL,
	`data` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `webhook_events_in_line` ON `webhook_events` (`webhook_id`,`is_sent`,`after_seq`);--> statement-breakpoint
CREATE INDEX `webhook_events_by_age` ON `webhook_events` (`is_sent`,`at`);--> statement-breakpoint
CREATE TABLE `webhook_messages` (
	`webhook_id` integer PRIMARY KEY NOT NULL,
	`message_id` text NOT NULL,
	`type` text NOT NULL,
	`through` integer NOT NULL,
	`event_id` integer,
	`body` text NOT NULL,
	FOREIGN KEY (`webhook_id`) REFERENCES `webhooks`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `atom_feeds` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`spider_id` integer,
	`search` text,
	`title` text NOT NULL,
	`entries` integer NOT NULL,
	`token` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `atom_feeds_by_project` ON `atom_feeds` (`project`);--> statement-breakpoint
CREATE TABLE `scrape_sets` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`uuid` text NOT NULL,
	`kind` text NOT NULL,
	`state` text NOT NULL,
	`job_uuid` text NOT NULL,
	`max_documents` integer NOT NULL,
	`max_urls` integer NOT NULL,
	`max_concurrency` integer NOT NULL,
	`urls` integer DEFAULT 0 NOT NULL,
	`waiting` integer DEFAULT 0 NOT NULL,
	`documents` integer DEFAULT 0 NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`bytes` integer DEFAULT 0 NOT NULL,
	`created_at` text NOT NULL,
	`expires_at` integer,
	`send_at` integer,
	`send_failures` integer DEFAULT 0 NOT NULL,
	`lost_messages` integer DEFAULT 0 NOT NULL,
	`send_error` text,
	`error` text,
	`landed_url` text,
	`caller` text,
	`warnings` text NOT NULL,
	`webhook` text,
	`plan` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `scrape_sets_uuid_unique` ON `scrape_sets` (`uuid`);--> statement-breakpoint
CREATE INDEX `scrape_sets_by_expiry` ON `scrape_sets` (`expires_at`,`bytes`);--> statement-breakpoint
CREATE INDEX `scrape_sets_to_send` ON `scrape_sets` (`send_at`) WHERE send_at is not null;--> statement-breakpoint
CREATE TABLE `scrape_orders` (
	`id` integer PRIMARY KEY NOT NULL,
	`set_id` integer NOT NULL,
	`idempotency_key` text,
	`options` text NOT NULL,
	FOREIGN KEY (`set_id`) REFERENCES `scrape_sets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `scrape_orders_by_set` ON `scrape_orders` (`set_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `scrape_orders_by_key` ON `scrape_orders` (`idempotency_key`);--> statement-breakpoint
CREATE TABLE `scrape_urls` (
	`id` integer PRIMARY KEY NOT NULL,
	`set_id` integer NOT NULL,
	`order_id` integer NOT NULL,
	`state` text NOT NULL,
	`host` text NOT NULL,
	`depth` integer NOT NULL,
	`key` text,
	`url` text NOT NULL,
	FOREIGN KEY (`set_id`) REFERENCES `scrape_sets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `scrape_urls_in_line` ON `scrape_urls` (`set_id`,`state`,`host`,`depth`);--> statement-breakpoint
CREATE UNIQUE INDEX `scrape_urls_by_key` ON `scrape_urls` (`key`,`set_id`);--> statement-breakpoint
CREATE TABLE `scrape_documents` (
	`set_id` integer NOT NULL,
	`position` integer NOT NULL,
	`bytes` integer NOT NULL,
	`scrape_id` text NOT NULL,
	`json` text NOT NULL,
	PRIMARY KEY(`set_id`, `position`),
	FOREIGN KEY (`set_id`) REFERENCES `scrape_sets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `scrape_failures` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`set_id` integer NOT NULL,
	`at` text NOT NULL,
	`code` text NOT NULL,
	`url` text NOT NULL,
	`message` text NOT NULL,
	FOREIGN KEY (`set_id`) REFERENCES `scrape_sets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `scrape_failures_by_set` ON `scrape_failures` (`set_id`);--> statement-breakpoint
CREATE TABLE `scrape_messages` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`set_id` integer NOT NULL,
	`message_id` text NOT NULL,
	`event` text NOT NULL,
	`position` integer,
	`error` text,
	FOREIGN KEY (`set_id`) REFERENCES `scrape_sets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `scrape_messages_by_set` ON `scrape_messages` (`set_id`);--> statement-breakpoint
ALTER TABLE `spider_versions` ADD `caller` text;--> statement-breakpoint
CREATE INDEX `urls_by_outcome` ON `urls` (`outcome`,`spider_id`,`reason`);