<?php
// Usage: php populate.php WORDPRESS_FOLDER CONTENT_JSON
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';

// Takes the place of WordPress's own function, which adds "Hello world!" and a sample page.
function wp_install_defaults()
{
    wp_insert_term('Uncategorized', 'category');
}

require "$argv[1]/wp-load.php";
require ABSPATH . 'wp-admin/includes/upgrade.php';

function or_throw($result)
{
    if (is_wp_error($result)) {
        throw new RuntimeException($result->get_error_message());
    }
    return $result;
}

function author_id(string $name): int
{
    $login = sanitize_title($name);
    return username_exists($login) ?: or_throw(wp_insert_user([
        'user_login' => $login,
        'user_pass' => wp_generate_password(),
        'display_name' => $name,
        'role' => 'author',
    ]));
}

function add_post(array $article): void
{
    $id = or_throw(wp_insert_post([
        'post_title' => $article['title'],
        'post_name' => $article['slug'],
        'post_content' => $article['html'],
        'post_status' => 'publish',
        'post_date' => "{$article['date']} 09:30:00",
        'post_author' => author_id($article['author']),
        'post_category' => [wp_create_category($article['category'])],
        'tags_input' => $article['tags'],
    ], true));
    // A clock that is behind the article's date would leave it scheduled.
    wp_publish_post($id);
    foreach ($article['comments'] as $index => $comment) {
        wp_insert_comment([
            'comment_post_ID' => $id,
            'comment_author' => $comment['author'],
            'comment_content' => $comment['text'],
            'comment_date' => "{$article['date']} 1{$index}:45:00",
        ]);
    }
}

function add_page(array $page, string $date): void
{
    $id = or_throw(wp_insert_post([
        'post_type' => 'page',
        'post_title' => $page['title'],
        'post_name' => $page['slug'],
        'post_content' => "<p>{$page['text']}</p>",
        'post_status' => 'publish',
        'post_date' => "$date 08:00:00",
        'post_author' => 1,
    ], true));
    if ($page['slug'] === 'privacy') {
        update_option('wp_page_for_privacy_policy', $id);
    }
}

function add_menu(string $name, array $links): int
{
    $menu = or_throw(wp_create_nav_menu($name));
    foreach ($links as $title => $url) {
        wp_update_nav_menu_item($menu, 0, [
            'menu-item-title' => $title,
            'menu-item-url' => $url,
            'menu-item-status' => 'publish',
        ]);
    }
    return $menu;
}

function add_menus(): void
{
    $categories = $pages = [];
    foreach (get_categories() as $category) {
        $categories[$category->name] = get_category_link($category);
    }
    foreach (get_pages() as $page) {
        $pages[$page->post_title] = get_permalink($page);
    }
    if (!wp_is_block_theme()) {
        set_theme_mod('nav_menu_locations', [
            'primary' => add_menu('Sections', $categories),
            'footer' => add_menu('Information', $pages),
        ]);
        return;
    }
    $blocks = '';
    foreach ($categories + $pages as $label => $url) {
        $blocks .= get_comment_delimited_block_content('core/navigation-link', compact('label', 'url'), '');
    }
    wp_insert_post(['post_type' => 'wp_navigation', 'post_status' => 'publish', 'post_content' => wp_slash($blocks)]);
}

function add_widgets(): void
{
    $widgets = ['search', 'recent-posts', 'recent-comments', 'calendar', 'archives', 'categories', 'tag_cloud', 'meta'];
    foreach ($widgets as $widget) {
        update_option("widget_$widget", [2 => ['title' => ''], '_multiwidget' => 1]);
    }
    update_option('sidebars_widgets', ['sidebar-1' => array_map(fn($name) => "$name-2", $widgets), 'array_version' => 3]);
}

$content = json_decode(file_get_contents($argv[2]), true);
wp_install($content['name'], 'editor', 'editor@site.invalid', true, '', wp_generate_password());
wp_set_current_user(1);
update_option('blogdescription', $content['tagline']);
// Avatars would be fetched from Gravatar by any browser that renders the site.
update_option('show_avatars', 0);
$wp_rewrite->set_permalink_structure('/%year%/%monthnum%/%day%/%postname%/');
create_initial_taxonomies();

foreach ($content['articles'] as $article) {
    add_post($article);
}
foreach ($content['pages'] as $page) {
    add_page($page, $content['articles'][0]['date']);
}
add_menus();
add_widgets();
// The first request then makes the rules, with the sitemap's included.
delete_option('rewrite_rules');
