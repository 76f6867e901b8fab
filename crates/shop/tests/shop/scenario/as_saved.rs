//! One scenario, as editors save it and people type it.

use halfwheel_shop::language::{decode, write};

use super::{SAMPLE, assert_refused, brief, read};

#[test]
fn the_way_a_file_was_saved_or_typed_changes_nothing() {
    let forms = [
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.trim_end().into(),
        SAMPLE.replace('\n', " \t\n\n    "),
        SAMPLE.replace('\n', " # 注释，“随便写”\n"),
        SAMPLE.replace('"', "'"),
        SAMPLE.replace(" = ", "="),
        SAMPLE.to_uppercase(),
        SAMPLE
            .replace("pay_at", "pay-at")
            .replace("power-loss", "Power_Loss")
            .replace("orders-db", "ORDERS_DB"),
        SAMPLE
            .replace("45s", " 45 秒 ")
            .replace("1m30s", "1.5 MIN")
            .replace("\"wheel", "\" wheel "),
        SAMPLE.replace("[timeouts]\nafter", "timeouts.after"),
        SAMPLE.replace("[timeouts]\nafter = \"45s\"", "timeouts = { after = \"45s\", }"),
    ];
    for form in forms {
        assert_eq!(read(decode(form.as_bytes()).unwrap()), read(SAMPLE), "{form}");
    }
}

#[test]
fn a_caption_of_several_lines_does_not_keep_the_files_line_endings() {
    let text = "[[caption]]\ntext = \"\"\"\none\ntwo\"\"\"\n";
    assert_eq!(write(&read(&text.replace('\n', "\r\n"))), "[[caption]]\ntext = \"one\\ntwo\"\n");
}

#[test]
fn a_number_may_be_quoted_and_an_id_need_not_be() {
    assert_eq!(
        read("order = [{ id = 7, count = \"3\" }]"),
        read("order = [{ id = \"7\", count = 3 }]")
    );
}

#[test]
fn another_encoding_is_refused_at_its_first_strange_byte() {
    let gbk = b"delay = \"wheel\"\ntitle = \"\xb6\xa9\xb5\xa5\"";
    assert_eq!(brief(&decode(gbk).unwrap_err()), "2:10 not-utf8");
    let utf16: Vec<u8> =
        "\u{feff}delay = \"wheel\"".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(brief(&decode(&utf16).unwrap_err()), "1:1 not-utf8");
    assert_refused(&[(decode(&utf16[2..]).unwrap(), "1:2 not-utf8")]);
}

#[test]
fn a_character_from_a_chat_or_an_input_method_is_named() {
    assert_refused(&[
        ("delay = “wheel”", "1:9 lookalike found=“ meant=\" code=U+201C"),
        ("delay = \"wheel”", "1:15 lookalike found=”"),
        ("delay = ‘wheel’", "1:9 lookalike found=‘ meant='"),
        ("delay ＝ \"wheel\"", "1:7 lookalike found=＝ meant=="),
        ("【timeouts】", "1:1 lookalike found=【 meant=["),
        ("timeouts。after = \"1s\"", "1:9 lookalike found=。"),
        ("order = [{ id = \"A\"，at = \"1s\" }]", "1:20 lookalike found=，"),
        ("＃ 注释", "1:1 lookalike found=＃"),
        ("until = \"３０s\"", "1:9 lookalike found=３ meant=3"),
        ("publish = \"half–message\"", "1:11 lookalike found=–"),
        ("delay\u{a0}= \"wheel\"", "1:6 invisible code=U+00A0"),
        ("\u{3000}delay = \"wheel\"", "1:1 invisible code=U+3000"),
        ("delay = \"wheel\u{200b}\"", "1:9 invisible code=U+200B"),
    ]);
}

#[test]
fn a_code_fence_copied_with_the_text_is_named() {
    assert_refused(&[
        ("```toml\ntitle = \"a\"\n```", "1:1 code-fence"),
        ("title = \"a\"\n```", "2:1 code-fence"),
    ]);
}

#[test]
fn the_same_characters_are_welcome_in_a_title() {
    let text = "title = \"“提交”丢了，怎么办？\"\n";
    assert_eq!(write(&read(text)), text);
}
