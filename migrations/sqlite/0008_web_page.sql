CREATE TABLE `last_checks` (
	`spider_id` integer NOT NULL,
	`kind` text NOT NULL,
	`version` integer NOT NULL,
	`checked_at` text NOT NULL,
	`diagnosis` text NOT NULL,
	`finding` text,
	`report` text NOT NULL,
	PRIMARY KEY(`spider_id`, `kind`),
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `run_losses` (
	`run_id` integer NOT NULL,
	`url_id` integer NOT NULL,
	`url` text NOT NULL,
	`reason` text NOT NULL,
	`message` text NOT NULL,
	PRIMARY KEY(`run_id`, `url_id`),
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `page_copies` (
	`key` text PRIMARY KEY NOT NULL,
	`spider_id` integer,
	`expires_at` text NOT NULL,
	`size` integer NOT NULL,
	`url` text NOT NULL,
	`created_at` text NOT NULL,
	`charset` text,
	`body` blob NOT NULL,
	`rendered` blob,
	`extras` blob,
	`document` blob NOT NULL,
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
ALTER TABLE `spider_versions` ADD `text` text;--> statement-breakpoint
ALTER TABLE `last_firings` ADD `has_failed` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `changes_by_run` ON `changes` (`run_id`,`change`);