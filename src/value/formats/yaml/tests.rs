use super::*;

fn read(text: &str) -> String {
    parse_one(text).unwrap().to_string()
}

fn refusal(text: &str) -> ParseError {
    parse(text).error.expect("should be refused")
}

#[test]
fn unquoted_words_follow_yaml_1_1() {
    assert_eq!(
        read("[yes, 'yes', off, 0644, \"0644\", 1_000, 1.0, 1.5, 1.2.3, !!str on]"),
        r#"[true,"yes",false,420,"0644",1000,1,1.5,"1.2.3","on"]"#
    );
    assert_eq!(read("a: |-\n  yes\n"), r#"{"a":"yes"}"#);
}

#[test]
fn own_keys_win_over_merged_ones() {
    assert_eq!(read("a: &a {k: 1, l: 1}\nb: {k: 2, <<: *a}"), r#"{"a":{"k":1,"l":1},"b":{"k":2,"l":1}}"#);
}

#[test]
fn saved_forms_read_as_the_clean_one() {
    let clean = "a: 1 # 注释\n---\nb: |\n  text\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let indented: String = clean.lines().map(|line| format!("    {line}\n")).collect();
    for form in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), decode_bytes(&utf16), indented] {
        let values: Vec<_> = parse(&form).documents.iter().map(|each| each.value.to_string()).collect();
        assert_eq!(values, [r#"{"a":1}"#, r#"{"b":"text\n"}"#]);
    }
}

#[test]
fn errors_use_kubectls_words_and_blame_the_files_line() {
    let error = refusal("a: 1\n---\nb:\n  c: d\n e: f\n");
    assert_eq!(error.message, "error converting YAML to JSON: yaml: line 2: did not find expected key");
    assert_eq!(error.note.line, 5);
    assert_eq!(error.note.fix, [(5, Some("  e: f".into()))]);
}

#[test]
fn pasting_accidents_are_named_with_their_line() {
    let cases = [
        ("a:\n\tb: c", "tab"),
        ("a:\n\u{a0}\u{a0}b: c", "non-breaking space"),
        ("a: b\nc：d", "full-width colon"),
        ("a: b\nc: “d”", "curly quotes"),
        ("a: b\n```", "Markdown fence"),
        ("a: b\n...\nc: d", "excerpt"),
        ("a: b\nc: {{ .Values.c }}", "Helm"),
        ("\napiVersion: v1 kind: Pod metadata: name: a", "line breaks"),
    ];
    for (text, cause) in cases {
        let notes = suspects(text);
        assert_eq!(notes[0].line, 2, "{text}");
        assert!(notes[0].advice.to_string().contains(cause), "{text}: {}", notes[0].advice);
    }
}

#[test]
fn comments_blocks_and_quoted_text_are_not_suspected() {
    assert_eq!(suspects("# 说明：“x”\na: |\n  \t{{ x }}：\n  ...\nb: \"{{ x }}\"\nc: 名称：值\n...\n"), []);
}

#[test]
fn each_limit_is_named_and_nothing_is_read() {
    let mut bomb = String::from("ok: 1\n---\nl0: &l0 [a, a, a, a, a, a, a, a, a, a]\n");
    for level in 1..9 {
        bomb += &format!("l{level}: &l{level} [{}]\n", vec![format!("*l{}", level - 1); 10].join(", "));
    }
    let stairs: String = (0..120).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    for (text, limit) in
        [(bomb, "nodes"), ("[".repeat(1 << 20), "nesting"), (stairs, "nesting"), ("#".repeat(MAX_BYTES + 1), "8 MiB")]
    {
        assert!(refusal(&text).message.contains(limit), "{limit}");
        assert!(parse(&text).documents.is_empty());
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let long = "word ".repeat(40) + "end";
    let texts = [
        "yes",
        "1.0",
        "",
        " a",
        "a: b",
        "- x",
        "*",
        "a\nb",
        "a\n\n",
        " a\nb",
        "\u{7f}",
        "2026-01-01T00:00:00Z",
        "<<",
        &long,
    ];
    let value = crate::map! {"list": Value::list(texts), "nested": vec![Value::list([1, 2]), crate::map! {}]};
    assert_eq!(parse_one(&write(&value)).unwrap(), value);
}
