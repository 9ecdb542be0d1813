<?php
// Does for PHP's built-in server what WordPress's rewrite rules do for Apache.
$path = $_SERVER['DOCUMENT_ROOT'] . parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
if (is_file($path) || is_file("$path/index.php")) {
    return false;
}

$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
unset($_SERVER['PATH_INFO'], $path);
require $_SERVER['DOCUMENT_ROOT'] . '/index.php';
