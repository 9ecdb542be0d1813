<?php
// Usage: php edit.php WORDPRESS_FOLDER ACTION SUBJECT, where SUBJECT is a post's slug or a theme's name.
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require "$argv[1]/wp-load.php";
wp_set_current_user(1);

[, , $action, $subject] = $argv;
$post = get_page_by_path($subject, OBJECT, 'post');
$update = fn(array $fields) => wp_update_post(wp_slash(['ID' => $post->ID] + $fields), true);
$paragraph = '<p>The harbour office said on Monday that the new ferry will run twice a day from the spring, '
    . 'and that the fares will stay as they are until the council has met again.</p>';

$result = match ($action) {
    'publish' => wp_insert_post([
        'post_title' => 'A new ferry from the spring',
        'post_name' => $subject,
        'post_content' => $paragraph . str_replace('Monday', 'Friday too', $paragraph),
        'post_status' => 'publish',
    ], true),
    'correct' => $update(['post_content' => "$post->post_content\n<p>Correction: the meeting was on a Wednesday.</p>"]),
    'retitle' => $update(['post_title' => "$post->post_title, after all"]),
    'rename' => $update(['post_name' => "$subject-renamed"]),
    'protect' => $update(['post_password' => wp_generate_password()]),
    'delete' => wp_trash_post($post->ID),
    'comment' => wp_insert_comment([
        'comment_post_ID' => $post->ID,
        'comment_author' => 'A reader',
        'comment_content' => 'I have lived here for forty years, and this is the first that I have heard of it.',
    ]),
    'theme' => switch_theme($subject),
};
if (is_wp_error($result) || $result === false) {
    throw new RuntimeException("$action $subject failed");
}
