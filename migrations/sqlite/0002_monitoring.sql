ALTER TABLE `frontier` ADD `quiet` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `items` ADD `canonical_key` text;--> statement-breakpoint
CREATE INDEX `items_by_canonical` ON `items` (`spider_id`,`canonical_key`) WHERE canonical_key is not null;--> statement-breakpoint
ALTER TABLE `urls` ADD `in_sitemap` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `urls` ADD `first_run_id` integer;--> statement-breakpoint
ALTER TABLE `urls` ADD `fetched_under` text;--> statement-breakpoint
ALTER TABLE `urls` ADD `route` text;--> statement-breakpoint
ALTER TABLE `urls` ADD `failures` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `urls` ADD `not_found` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `urls` ADD `due_at` integer;--> statement-breakpoint
ALTER TABLE `urls` ADD `links` blob;--> statement-breakpoint
CREATE INDEX `urls_to_retry` ON `urls` (`spider_id`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX `snapshots_by_age` ON `snapshots` (`spider_id`,`created_at`);