//! Values typed as another language or a spreadsheet would have them.

use super::{assert_refused, read};

#[test]
fn a_flag_in_another_spelling_is_told_its_own() {
    assert_refused(&[
        ("outbox.claim = True", "1:16 syntax-flag meant=true found=True"),
        ("[outbox]\nclaim = FALSE # for now", "2:9 syntax-flag meant=false found=FALSE"),
        ("outbox = { claim = yes, batch = 5 }", "1:20 syntax-flag meant=true found=yes"),
        ("stock.email = no", "1:15 syntax-flag meant=false"),
        ("stock.email=ON", "1:13 syntax-flag meant=true"),
        ("stock.email = off\r\n", "1:15 syntax-flag meant=false"),
        ("stock.email = 是", "1:15 syntax-flag meant=true"),
        ("stock.email = \"yes\"", "1:15 needs-flag"),
        ("stock.email = 1", "1:15 needs-flag"),
        ("title = yes", "1:9 syntax-quotes"),
    ]);
    assert_eq!(read("stock.email = \"True\""), read("stock.email = true"));
}

#[test]
fn a_separator_among_digits_is_named() {
    assert_refused(&[
        ("[[order]]\ncount = 1,000", "2:9 thousands-separator found=1,000 meant=1000"),
        ("order = [{ count = 1,000 }]", "1:20 thousands-separator found=1,000 meant=1000"),
        (
            "order = [{ at = \"1s\", count = 2,500, every = \"1s\" }]",
            "1:31 thousands-separator found=2,500",
        ),
        ("order = [\n  { count = 1,000 },\n]", "2:13 thousands-separator"),
        ("stock.units = 1,000,000", "1:15 thousands-separator found=1,000,000 meant=1000000"),
        ("stock.units = 10 000", "1:15 thousands-separator"),
        ("stock.units = 1，000", "1:15 thousands-separator"),
        ("stock.units = 1'000", "1:15 thousands-separator"),
        ("stock.units = \"1,000\"", "1:15 thousands-separator"),
        ("until = \"1,500ms\"", "1:9 thousands-separator found=1,500 meant=1500"),
        ("until = \"1,5s\"", "1:9 decimal-comma found=1,5 meant=1.5"),
        ("until = 1,5s", "1:9 decimal-comma"),
        ("stock.units = 10k", "1:15 syntax-number found=10k"),
        ("stock.units = 1万", "1:15 syntax-number"),
        ("stock.units = 007", "1:15 syntax-number"),
    ]);
    assert_eq!(read("stock.units = 1_000"), read("stock.units = 1000"));
}

#[test]
fn the_habits_of_other_languages_are_named() {
    assert_refused(&[
        ("until = None", "1:9 syntax-null found=None"),
        ("stock.units = null", "1:15 syntax-null"),
        ("delay = None", "1:9 syntax-quotes"),
        ("stock.units = 5;", "1:16 syntax-line-end found=;"),
        ("stock.email = true,", "1:19 syntax-line-end found=,"),
        ("delay = \"wheel\", # first", "1:16 syntax-line-end"),
        ("delay = \"wheel\" // first", "1:17 syntax-comment"),
        ("[[fault]]\nnth = 1, 2", "2:7 needs-list key=nth"),
        ("[[fault]]\nbetween = \"orders\", \"broker\"", "2:11 needs-list"),
    ]);
}
