//! libFuzzer's entry, for the parser that `PARSER` names. `fuzz/run` builds and starts it.
#![no_main]

mod parsers;

use std::sync::LazyLock;

static CHECK: LazyLock<parsers::Check> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    parsers::ALL.iter().find(|(each, _)| *each == name).expect("PARSER names a parser").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(&kubestep::value::yaml::decode_bytes(bytes)));
