//! The canonical form of RFC 8785, which receipts are hashed in.

use std::borrow::Cow;

use super::tree::Json;

impl Json<'_> {
    /// The canonical text, leaving out the top-level member named `without`.
    pub fn canonical(&self, without: Option<&str>, capacity: usize) -> String {
        let mut out = String::with_capacity(capacity);
        self.write(without, &mut out);
        out
    }

    fn write(&self, without: Option<&str>, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Self::Number(number) => write_number(*number, out),
            Self::LongInteger(_) => write_number(self.as_f64().unwrap_or_default(), out),
            Self::String(text) => write_string(text, matches!(text, Cow::Owned(_)), out),
            Self::CutString(cut) => write_utf16(&cut.utf16, out),
            Self::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    item.write(None, out);
                }
                out.push(']');
            }
            Self::Object(members) => {
                out.push('{');
                let kept = members.iter().filter(|(key, _)| Some(key.as_ref()) != without);
                for (index, (key, value)) in kept.enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    write_string(key, matches!(key, Cow::Owned(_)), out);
                    out.push(':');
                    value.write(None, out);
                }
                out.push('}');
            }
        }
    }
}

/// The shortest text that reads back as the number. Counts, and scores of up to six places, have
/// too few digits for two of them to be the same `f64`, so they need no search for it.
fn write_number(number: f64, out: &mut String) {
    const MILLION: u64 = 1_000_000;
    let millionths = (number * 1e6 + 0.5) as u64;
    if number >= 1e9 || millionths as f64 / 1e6 != number {
        return out.push_str(ryu_js::Buffer::new().format(number));
    }
    let mut digits = itoa::Buffer::new();
    out.push_str(digits.format(millionths / MILLION));
    if !millionths.is_multiple_of(MILLION) {
        out.push('.');
        // The leading 1 keeps the zeros after the point.
        out.push_str(digits.format(MILLION + millionths % MILLION)[1..].trim_end_matches('0'));
    }
}

/// A string that was written without escapes needs none. For the rest, serde_json escapes
/// exactly what the RFC asks for.
fn write_string(text: &str, had_escapes: bool, out: &mut String) {
    if had_escapes {
        out.push_str(&serde_json::Value::from(text).to_string());
    } else {
        out.push('"');
        out.push_str(text);
        out.push('"');
    }
}

/// The RFC has no lone surrogates. JavaScript, which seals receipts, escapes them in lower case.
fn write_utf16(units: &[u16], out: &mut String) {
    out.push('"');
    for unit in char::decode_utf16(units.iter().copied()) {
        match unit {
            Ok(whole) => {
                let quoted = serde_json::Value::from(whole.to_string()).to_string();
                out.push_str(&quoted[1..quoted.len() - 1]);
            }
            Err(half) => out.push_str(&format!("\\u{:04x}", half.unpaired_surrogate())),
        }
    }
    out.push('"');
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostic::{Code, FileName};
    use crate::source::Source;

    fn canonical(text: &str) -> String {
        let source = Source::new(FileName::AsTyped("a.json".into()), text);
        Json::parse(&source, Code::InvalidReceipt).unwrap().canonical(None, 0)
    }

    /// RFC 8785, appendix B.
    const NUMBERS: [(u64, &str); 24] = [
        (0x0000000000000000, "0"),
        (0x8000000000000000, "0"),
        (0x0000000000000001, "5e-324"),
        (0x8000000000000001, "-5e-324"),
        (0x7fefffffffffffff, "1.7976931348623157e+308"),
        (0xffefffffffffffff, "-1.7976931348623157e+308"),
        (0x4340000000000000, "9007199254740992"),
        (0xc340000000000000, "-9007199254740992"),
        (0x4430000000000000, "295147905179352830000"),
        (0x44b52d02c7e14af5, "9.999999999999997e+22"),
        (0x44b52d02c7e14af6, "1e+23"),
        (0x44b52d02c7e14af7, "1.0000000000000001e+23"),
        (0x444b1ae4d6e2ef4e, "999999999999999700000"),
        (0x444b1ae4d6e2ef4f, "999999999999999900000"),
        (0x444b1ae4d6e2ef50, "1e+21"),
        (0x3eb0c6f7a0b5ed8c, "9.999999999999997e-7"),
        (0x3eb0c6f7a0b5ed8d, "0.000001"),
        (0x41b3de4355555553, "333333333.3333332"),
        (0x41b3de4355555554, "333333333.33333325"),
        (0x41b3de4355555555, "333333333.3333333"),
        (0x41b3de4355555556, "333333333.3333334"),
        (0x41b3de4355555557, "333333333.33333343"),
        (0xbecbf647612f3696, "-0.0000033333333333333333"),
        (0x43143ff3c1cb0959, "1424953923781206.2"),
    ];

    /// The keys of RFC 8785, section 3.2.3, in their published order.
    const KEYS: [&str; 7] = ["\r", "1", "\u{80}", "\u{f6}", "\u{20ac}", "\u{1f600}", "\u{fb33}"];

    fn object(keys: &[&str]) -> String {
        let members: Vec<_> =
            keys.iter().map(|key| format!("{}:0", serde_json::json!(key))).collect();
        format!("{{{}}}", members.join(","))
    }

    #[test]
    fn numbers_match_the_rfc_however_they_are_spelled() {
        for (bits, expected) in NUMBERS {
            let number = f64::from_bits(bits);
            for spelling in [format!("{number:e}"), format!("{number:.25e}"), expected.to_owned()] {
                assert_eq!(canonical(&spelling), expected);
            }
        }
    }

    #[test]
    fn only_quotes_backslashes_and_controls_are_escaped() {
        let text = r#""\u20ac\u000F\u000a\u0042\u0022\\\/\u007f""#;
        assert_eq!(canonical(text), "\"€\\u000f\\nB\\\"\\\\/\u{7f}\"");
    }

    #[test]
    fn half_of_a_pair_stays_an_escape_and_a_whole_pair_does_not() {
        let text = r#""\uDE00 é\"\n\ud83d\ude00 \uD83D\u0041 \uD83D""#;
        assert_eq!(canonical(text), r#""\ude00 é\"\n😀 \ud83dA \ud83d""#);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_key_order_gives_the_rfc_order(keys in Just(KEYS.to_vec()).prop_shuffle()) {
            prop_assert_eq!(canonical(&object(&keys)), object(&KEYS));
        }

        #[test]
        fn keys_sort_by_utf16_unit(keys in prop::collection::hash_set("[a\u{e9}\u{d7ff}\u{e000}\u{fb33}\u{1f600}]{0,3}", 0..8)) {
            let mut keys: Vec<&str> = keys.iter().map(String::as_str).collect();
            let actual = canonical(&object(&keys));
            keys.sort_by_key(|key| key.encode_utf16().collect::<Vec<_>>());
            prop_assert_eq!(actual, object(&keys));
        }

        #[test]
        fn a_short_decimal_is_written_as_javascript_writes_it(
            digits in prop_oneof![-99..999i64, 0..9_999_999i64, 0..9_999_999_999_999_999i64],
            places in 0..9u8,
        ) {
            let text = format!("{digits}e-{places}");
            let number: f64 = text.parse().unwrap();
            prop_assert_eq!(canonical(&text), ryu_js::Buffer::new().format(number).to_owned());
        }

        #[test]
        fn a_number_reads_back_to_the_same_bits(number in prop::num::f64::NORMAL) {
            prop_assert_eq!(canonical(&format!("{number:e}")).parse::<f64>(), Ok(number));
        }
    }
}
