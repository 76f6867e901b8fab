//! Each mistake is refused with its place and its cause.

use super::{assert_refused, refusal};

#[test]
fn bad_toml_is_explained_in_plain_words() {
    assert_refused(&[
        ("delay = wheel", "1:9 syntax-quotes"),
        ("until = 30s", "1:9 syntax-quotes"),
        ("until = 1.5s", "1:12 syntax-quotes"),
        ("until = 1m30s", "1:9 syntax-quotes"),
        ("until = 15分钟", "1:9 syntax-quotes"),
        ("publish = tcc", "1:11 syntax-quotes"),
        ("delay = none", "1:9 syntax-quotes"),
        ("delay: wheel", "1:8 syntax-equals"),
        ("delay =", "1:8 syntax-equals"),
        ("title = \"open\ndelay = \"wheel\"", "1:14 syntax-string"),
        ("title = \"C:\\data\"", "1:13 syntax-escape"),
        ("[timeouts\nafter = \"1s\"", "1:10 syntax-bracket"),
        ("panels = [\"code\" \"wheel\"]", "1:18 syntax-comma"),
        ("title = \"a\" delay = \"wheel\"", "1:13 syntax-one-per-line"),
        ("title = \"a\"\rdelay = \"wheel\"", "1:13 syntax-line-ending"),
        ("title = \"a\"\ntitle = \"b\"", "2:1 syntax-duplicate"),
        ("title = \"a\"\nTITLE = \"b\"", "2:1 syntax-duplicate"),
    ]);
}

#[test]
fn an_unknown_name_gets_the_nearest_valid_one() {
    assert_refused(&[
        ("\npubilsh = \"outbox\"", "2:1 unknown-key nearest=publish key=pubilsh"),
        ("[[order]]\npayat = \"1s\"", "2:1 unknown-key-in table=order nearest=pay_at"),
        ("[[faults]]", "1:3 unknown-key nearest=fault"),
        ("publish = \"half\"", "1:11 unknown-value key=publish value=half nearest=half-message"),
        (
            "[[fault]]\nkind = \"crash\"\nnode = \"brokr\"",
            "3:8 unknown-value key=fault.node value=brokr nearest=broker",
        ),
    ]);
}

#[test]
fn a_key_in_the_wrong_place_is_sent_to_the_right_one() {
    assert_refused(&[
        ("[[order]]\npublish = \"outbox\"", "2:1 key-belongs-on-top"),
        ("tolerance = \"1s\"", "1:1 key-belongs-elsewhere heading=[timeouts]"),
        ("[order]\nid = \"A\"", "1:2 needs-entries key=order"),
        ("[[timeouts]]", "1:3 needs-table key=timeouts"),
    ]);
}

#[test]
fn a_value_of_the_wrong_shape_is_told_the_right_one() {
    assert_refused(&[
        ("until = 30", "1:9 bare-number key=until number=30"),
        ("until = \"30\"", "1:9 bare-number key=until number=30"),
        ("until = \"soon\"", "1:9 needs-duration"),
        ("until = 00:00:30", "1:9 needs-duration"),
        ("until = \"-1s\"", "1:9 at-least least=0s"),
        ("until = \"0.5ms\"", "1:9 too-fine"),
        ("orders.instances = 1.5", "1:20 needs-number"),
        ("title = [\"a\"]", "1:9 needs-text"),
        ("panels = { a = 1 }", "1:10 needs-list"),
        ("[[fault]]\nnth = 0", "2:7 needs-nth"),
        ("[[fault]]\nnth = []", "2:7 needs-nth"),
    ]);
}

#[test]
fn a_fault_must_have_the_keys_of_its_kind_and_no_others() {
    assert_refused(&[
        ("[[fault]]\nnode = \"broker\"", "1:1 missing-key list=fault key=kind"),
        ("[[fault]]\nkind = \"drop\"", "1:1 fault-needs-key kind=drop key=message"),
        ("[[fault]]\nkind = \"drop\"\nnode = \"broker\"", "3:8 fault-stray-key kind=drop key=node"),
        ("[[fault]]\nkind = \"crash\"\nnode = \"broker\"\nnth = 2", "4:7 fault-needs-after"),
        (
            "[[fault]]\nkind = \"partition\"\nbetween = [\"orders\", \"Orders_1\"]",
            "3:11 fault-needs-two-nodes",
        ),
    ]);
}

#[test]
fn keys_that_contradict_each_other_are_refused() {
    assert_refused(&[
        ("broker = \"kafka\"", "1:10 half-message-needs-rocketmq"),
        (
            "publish = \"kafka-transaction\"\nbroker = \"pulsar\"",
            "2:10 kafka-transaction-needs-kafka",
        ),
        ("order = [{ id = \"A\", count = 2 }, { id = \"A2\" }]", "1:42 same-order-id id=A2"),
        ("from = \"2s\"\nuntil = \"1s\"", "1:8 from-after-until"),
        ("[[variant]]\nname = \"a\"\n[[variant]]\nname = \"a\"", "4:8 same-variant-name"),
        ("[[variant]]\nname = \"a\"\nbroker = \"kafka\"", "3:10 half-message-needs-rocketmq"),
        ("[[variant]]\nname = \"a\"\norder = []", "3:1 list-in-variant"),
    ]);
}

#[test]
fn the_first_mistake_in_the_file_is_the_one_reported() {
    assert_refused(&[("zzz = 1\naaa = 1", "1:1 unknown-key")]);
}

#[test]
fn a_newer_format_is_named_before_its_unknown_keys() {
    assert_refused(&[("quorum = 3\nformat = 2", "2:10 newer-format format=2 known=1")]);
}

#[test]
fn the_excerpt_of_a_huge_line_is_clipped_around_the_mistake() {
    let padding = "字".repeat(50_000);
    let place =
        refusal(&format!("order = [{{ id = \"{padding}\", at = 5 }}] # {padding}")).place.unwrap();
    assert_eq!(&place.excerpt[place.mark], "5");
    assert!(place.excerpt.chars().count() < 100);
}
