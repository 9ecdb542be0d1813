CREATE TABLE `changes` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`spider_id` integer NOT NULL,
	`item_id` integer NOT NULL,
	`run_id` integer,
	`change` text NOT NULL,
	`at` text NOT NULL,
	`previous` text,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `changes_by_item` ON `changes` (`item_id`);--> statement-breakpoint
CREATE INDEX `changes_by_spider` ON `changes` (`spider_id`);--> statement-breakpoint
CREATE TABLE `frontier` (
	`id` integer PRIMARY KEY NOT NULL,
	`run_id` integer NOT NULL,
	`url_id` integer NOT NULL,
	`url` text NOT NULL,
	`host` text NOT NULL,
	`state` text NOT NULL,
	`priority` integer NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`not_before` integer DEFAULT 0 NOT NULL,
	`depth` integer NOT NULL,
	`version_id` integer NOT NULL,
	`rule` integer,
	`callback` text,
	`follow` integer NOT NULL,
	`via` text DEFAULT '[]' NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `frontier_by_url` ON `frontier` (`run_id`,`url_id`);--> statement-breakpoint
CREATE INDEX `frontier_by_turn` ON `frontier` (`run_id`,`host`,`state`,priority desc);--> statement-breakpoint
CREATE TABLE `hosts` (
	`host` text PRIMARY KEY NOT NULL,
	`paused_until` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `item_pages` (
	`item_id` integer NOT NULL,
	`position` integer NOT NULL,
	`url_id` integer NOT NULL,
	`snapshot_id` integer,
	PRIMARY KEY(`item_id`, `position`),
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `items` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`spider_id` integer NOT NULL,
	`key` text NOT NULL,
	`url` text NOT NULL,
	`source` text NOT NULL,
	`hash` text NOT NULL,
	`run_id` integer,
	`scraped_at` text NOT NULL,
	`extracted_at` text NOT NULL,
	`removed_at` text,
	`published_date` text,
	`published_utc` text,
	`title` text,
	`author` text,
	`content` text,
	`metadata` text NOT NULL,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `items_by_key` ON `items` (`spider_id`,`key`);--> statement-breakpoint
CREATE INDEX `items_by_age` ON `items` (`spider_id`,`scraped_at`);--> statement-breakpoint
CREATE TABLE `run_counts` (
	`run_id` integer NOT NULL,
	`outcome` text NOT NULL,
	`detail` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`run_id`, `outcome`, `detail`),
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `runs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`spider_id` integer NOT NULL,
	`version_id` integer NOT NULL,
	`start_urls` text NOT NULL,
	`overrides` text NOT NULL,
	`state` text NOT NULL,
	`stop_reason` text,
	`started_at` text NOT NULL,
	`finished_at` text,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `runs_by_spider` ON `runs` (`spider_id`);--> statement-breakpoint
CREATE TABLE `snapshots` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`spider_id` integer NOT NULL,
	`url_id` integer NOT NULL,
	`url` text NOT NULL,
	`created_at` text NOT NULL,
	`pinned` integer NOT NULL,
	`charset` text,
	`codec` text NOT NULL,
	`body` blob NOT NULL,
	`rendered` blob,
	`extras` blob,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `snapshots_by_url` ON `snapshots` (`spider_id`,`url_id`);--> statement-breakpoint
CREATE TABLE `spider_versions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`spider_id` integer NOT NULL,
	`version` integer NOT NULL,
	`definition` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `spider_versions_by_number` ON `spider_versions` (`spider_id`,`version`);--> statement-breakpoint
CREATE TABLE `spiders` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`name` text NOT NULL,
	`active` integer DEFAULT true NOT NULL,
	`version` integer NOT NULL,
	`file` text,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `spiders_by_name` ON `spiders` (`project`,`name`);--> statement-breakpoint
CREATE TABLE `urls` (
	`id` integer PRIMARY KEY NOT NULL,
	`spider_id` integer NOT NULL,
	`key` text NOT NULL,
	`url` text NOT NULL,
	`found_on` text,
	`rule` integer,
	`depth` integer NOT NULL,
	`listed_date` text,
	`first_seen_at` text NOT NULL,
	`seen_run_id` integer NOT NULL,
	`taken_run_id` integer,
	`outcome` text NOT NULL,
	`reason` text,
	`message` text,
	`fetched_at` text,
	`status` integer,
	`etag` text,
	`last_modified` text,
	`redirect_to` text,
	`attempts` integer DEFAULT 0 NOT NULL,
	`extraction` text,
	`snapshot_id` integer,
	`item_id` integer,
	`known` integer DEFAULT false NOT NULL,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `urls_by_key` ON `urls` (`spider_id`,`key`);