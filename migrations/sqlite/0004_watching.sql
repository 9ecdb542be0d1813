CREATE TABLE `feed_cursors` (
	`spider_id` integer NOT NULL,
	`reader` text NOT NULL,
	`seq` integer NOT NULL,
	`pending` text,
	PRIMARY KEY(`spider_id`, `reader`),
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `sitemap_entries` (
	`sitemap_id` integer NOT NULL,
	`url_id` integer NOT NULL,
	`listed_date` text,
	`has_left` integer DEFAULT false NOT NULL,
	`run_id` integer NOT NULL,
	PRIMARY KEY(`sitemap_id`, `url_id`),
	FOREIGN KEY (`sitemap_id`) REFERENCES `urls`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `sitemap_entries_by_url` ON `sitemap_entries` (`url_id`);--> statement-breakpoint
CREATE TABLE `trap_notes` (
	`id` integer PRIMARY KEY NOT NULL,
	`spider_id` integer NOT NULL,
	`key` text NOT NULL,
	`note` text NOT NULL,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `trap_notes_by_key` ON `trap_notes` (`spider_id`,`key`);--> statement-breakpoint
ALTER TABLE `changes` ADD `fields` text;--> statement-breakpoint
ALTER TABLE `items` ADD `moved_to` text;