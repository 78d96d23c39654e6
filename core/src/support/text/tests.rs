use super::*;

fn cleaned(text: &str, syntax: Syntax) -> String {
    CleanText::new(text, syntax).into_string()
}

#[test]
fn a_byte_order_mark_chooses_the_encoding() {
    let text = "é 😀\r\n";
    let marked = format!("\u{feff}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
        assert_eq!(decode(bytes), text);
    }
    assert_eq!(decode(b"caf\xe9"), "caf\u{fffd}");
}

#[test]
fn what_was_picked_up_on_the_way_goes_and_the_lines_stay() {
    for (text, expected) in [
        ("\u{feff}a\r\nb\rc\n", "a\nb\nc\n"),
        ("a\u{a0}b\u{202f}c\u{3000}d\u{200b}e", "a b c de"),
        ("\u{1b}[1;32ma\u{1b}[m\u{1b}[Kb\u{1b}(B\u{1b}[38:5:1mc", "abc"),
        ("\u{1b}]8;;file:///é\u{1b}\\a\u{1b}]8;;\u{7}b", "ab"),
        ("a\u{1b}[1\nb\u{1b}", "a\nb"),
        ("\u{feff}```llvm\ra\r  ~~~~ \r\u{1b}[2m```\u{1b}[0m", "\na\n\n"),
        ("```rule halve\n~x `y`", "```rule halve\n~x `y`"),
    ] {
        assert_eq!(cleaned(text, Syntax::Plain), expected, "{text:?}");
    }
}

#[test]
fn a_string_in_a_program_stays_as_it_is() {
    let string = "c\"\u{a0};\u{feff}\u{1b}[31m\r```\"";
    for before in ["", "; \"\n", "/* \" ; */", "/*/ \"\n*/", "\"; /*\"", "\"\n", "\u{1b}[1;32m"] {
        let text = cleaned(&format!("{before}{string}\u{a0}x"), Syntax::Program);
        assert!(text.ends_with(&format!("{string} x")), "{text:?}");
    }
}

#[test]
fn markdown_keeps_its_fences_and_its_typography() {
    let meant = "## Pourquoi\u{a0}?\n```scene\n```\nA 👩\u{200d}💻 reads 4\u{a0}bytes.";
    assert_eq!(cleaned(meant, Syntax::Markdown), meant);
    assert_eq!(cleaned("##\u{a0}A\u{a0}title\r\u{a0} \u{a0}a = 1", Syntax::Markdown), "## A title\n   a = 1");
}

#[test]
fn a_span_goes_to_the_original_and_back() {
    let original = "\u{feff}```\r\n\u{1b}[1mone\u{1b}[0m\u{a0}t\u{200b}wo\u{a0}\u{a0}é\r\n```";
    for syntax in [Syntax::Program, Syntax::Plain] {
        let text = CleanText::new(original, syntax);
        for (word, written) in [("one", "one"), ("two", "t\u{200b}wo"), ("é", "é")] {
            let start = text.as_str().find(word).unwrap();
            let span = text.original_span(start..start + word.len());
            assert_eq!(&original[span.range()], written);
            assert_eq!(text.slice(span), word);
        }
    }
}

#[test]
fn any_text_keeps_its_lines_and_each_word_its_place() {
    let pieces =
        ["\u{1b}", "[", "]", "m", "\"", ";", "/*", "*/", "\n", "\r\n", "```", "\u{a0}", "\u{feff}", "é", " ", "1"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let original: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for syntax in [Syntax::Program, Syntax::Markdown, Syntax::Plain] {
            let text = CleanText::new(&original, syntax);
            assert_eq!(text.as_str().matches('\n').count(), original.matches('\n').count(), "{original:?}");
            for (start, visible) in text.as_str().match_indices(|character: char| !character.is_whitespace()) {
                let span = text.original_span(start..start + visible.len());
                assert_eq!(&original[span.range()], visible, "{original:?}");
                assert_eq!(text.slice(span), visible, "{original:?}");
            }
        }
    }
}
