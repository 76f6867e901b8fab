//! An edit leaves the rest of a text as its author wrote it. `halfwheel-fuzz` tries random texts.

use halfwheel_shop::language::read;
use halfwheel_story::patch::patch;

#[track_caller]
fn check(before: &str, after: &str) {
    let patched = patch(before, &read(before).unwrap(), &read(after).unwrap());
    assert_eq!(patched.as_deref(), Some(after));
}

#[test]
fn a_value_changes_in_its_place() {
    check(
        "stock.units = 5 # few\nDelay='wheel'\nstock.dedupe = 'none'\n",
        "stock.units = 7 # few\nDelay=\"redis-zset\"\nstock.dedupe = 'none'\n",
    );
}

#[test]
fn a_new_key_joins_its_table() {
    check(
        "[stock]\n  units = 5\n\n[[order]]\n",
        "[stock]\n  units = 5\n  email = true\n\n[[order]]\n",
    );
    check("stock = { units = 5 }", "stock = { units = 5, email = true }");
    check("# Mine\nstock.units = 5", "# Mine\nstock.units = 5\nstock.email = true\n");
    check("# Mine\n\n# One\n[[order]]\n", "# Mine\n\ndelay = \"wheel\"\n\n# One\n[[order]]\n");
}

#[test]
fn the_comments_above_what_is_removed_stay() {
    check("# Mine\ndelay = 'wheel' # why\nlatency = '1ms'\n", "# Mine\nlatency = '1ms'\n");
    check(
        "[[order]]\n\n# Late\n[[order]]\nat = '1s'\n\n[[order]]\nat = '2s'\n",
        "[[order]]\n\n# Late\n\n[[order]]\nat = '2s'\n",
    );
}

#[test]
fn an_inline_list_stays_inline() {
    check("order = [{ id = 'A' }]", "order = [{ id = 'A' }, { id = \"B\" }]");
    check("order = [{ id = 'A' }, { id = 'B' }]", "order = [{ id = 'B' }]");
    check("order = [{ id = 'A' }, { id = 'B' }]", "order = [{ id = 'A' }]");
    let two = "order = [\n  { id = 'A' }, # first\n  { id = \"B\" },\n]\n";
    check("order = [\n  { id = 'A' }, # first\n]\n", two);
    check(two, "order = [\n  { id = 'A' }, # first\n]\n");
}

#[test]
fn line_endings_and_a_byte_order_mark_stay() {
    check(
        "\u{feff}delay = 'wheel'\r\n# End\r\n",
        "\u{feff}# End\r\n\r\n[[order]]\r\nid = \"A\"\r\n",
    );
}
