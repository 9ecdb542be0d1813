CREATE TABLE `row_pages` (
	`url_id` integer PRIMARY KEY NOT NULL,
	`spider_id` integer NOT NULL,
	`callback` text NOT NULL,
	`run_id` integer NOT NULL,
	`state` text NOT NULL,
	`problem` text,
	`read_run_id` integer,
	`snapshot_id` integer,
	`recheck_run_id` integer,
	FOREIGN KEY (`url_id`) REFERENCES `urls`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `row_pages_by_spider` ON `row_pages` (`spider_id`);--> statement-breakpoint
CREATE TABLE `row_sightings` (
	`url_id` integer NOT NULL,
	`item_id` integer NOT NULL,
	`run_id` integer NOT NULL,
	`previous_id` integer,
	`next_id` integer,
	`shows_item` integer NOT NULL,
	`rival_hash` text,
	PRIMARY KEY(`url_id`, `item_id`),
	FOREIGN KEY (`url_id`) REFERENCES `urls`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `row_sightings_by_item` ON `row_sightings` (`item_id`);--> statement-breakpoint
ALTER TABLE `runs` ADD `row_count` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `row_page_count` integer DEFAULT 0 NOT NULL;