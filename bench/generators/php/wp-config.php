<?php
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('DATABASE_SOCKET'));
define('DB_CHARSET', 'utf8mb4');
$table_prefix = 'wp_';

define('WP_HOME', getenv('SITE_URL') ?: 'http://127.0.0.1:' . $_SERVER['SERVER_PORT']);
define('WP_SITEURL', WP_HOME);
define('WP_DEFAULT_THEME', getenv('THEME'));

define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISALLOW_FILE_MODS', true);

// WP_HTTP_BLOCK_EXTERNAL still lets through mail, and requests to the site itself, which would stall a one-process server.
$GLOBALS['wp_filter'] = [
    'pre_http_request' => [10 => [['function' => fn() => new WP_Error('offline', 'HTTP is off'), 'accepted_args' => 0]]],
    'pre_wp_mail' => [10 => [['function' => fn() => false, 'accepted_args' => 0]]],
];

require_once ABSPATH . 'wp-settings.php';
