-- Items up to `last_id` are in the full-text index. Later ones are added in bulk, and the triggers leave them alone.
CREATE TABLE `_search_mark` (`last_id` integer NOT NULL);--> statement-breakpoint
INSERT INTO `_search_mark` SELECT coalesce(max(`id`), 0) FROM `items`;--> statement-breakpoint
DROP TRIGGER `items_added`;--> statement-breakpoint
DROP TRIGGER `items_removed`;--> statement-breakpoint
CREATE TRIGGER `items_removed` BEFORE DELETE ON `items`
WHEN old.`id` <= (SELECT `last_id` FROM `_search_mark`) BEGIN
	INSERT INTO `items_search` (`items_search`, `rowid`, `spider_id`, `title`, `content`, `fields`)
	SELECT 'delete', `id`, `spider_id`, `title`, `content`, `fields` FROM `items_searchable` WHERE `id` = old.`id`;
END;--> statement-breakpoint
DROP TRIGGER `items_changing`;--> statement-breakpoint
CREATE TRIGGER `items_changing` BEFORE UPDATE OF `spider_id`, `title`, `content`, `metadata` ON `items`
WHEN old.`id` <= (SELECT `last_id` FROM `_search_mark`) BEGIN
	INSERT INTO `items_search` (`items_search`, `rowid`, `spider_id`, `title`, `content`, `fields`)
	SELECT 'delete', `id`, `spider_id`, `title`, `content`, `fields` FROM `items_searchable` WHERE `id` = old.`id`;
END;--> statement-breakpoint
DROP TRIGGER `items_changed`;--> statement-breakpoint
CREATE TRIGGER `items_changed` AFTER UPDATE OF `spider_id`, `title`, `content`, `metadata` ON `items`
WHEN old.`id` <= (SELECT `last_id` FROM `_search_mark`) BEGIN
	INSERT INTO `items_search` (`rowid`, `spider_id`, `title`, `content`, `fields`)
	SELECT `id`, `spider_id`, `title`, `content`, `fields` FROM `items_searchable` WHERE `id` = new.`id`;
END;
