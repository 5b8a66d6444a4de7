//! Numbers in English words.

use super::numeral::Numeral;
use super::split::word_length;

const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Plain(u64),
    Scale(u64),
}

fn part(word: &str) -> Option<Part> {
    let is = |name: &&str| name.eq_ignore_ascii_case(word);
    let tens = || TENS.iter().position(is).map(|place| 20 + 10 * place);
    if let Some(n) = SMALL.iter().position(is).or_else(tens) {
        return Some(Part::Plain(n as u64));
    }
    let place = ["dozen", "hundred", "thousand", "million", "billion"].iter().position(is)?;
    Some(Part::Scale([12, 100, 1000, 1_000_000, 1_000_000_000][place]))
}

/// The number whose first word, `word`, is at `at`.
pub(super) fn at(text: &str, at: usize, word: &str) -> Option<Numeral> {
    let (mut last, mut end) = (part(word)?, at + word.len());
    let is_after_digits = text[..at].trim_end().ends_with(|c: char| c.is_ascii_digit());
    let (mut total, mut group, mut largest) = match last {
        // In "1.2 million" the word is the digits' scale.
        Part::Scale(_) if is_after_digits => return None,
        Part::Scale(scale @ 1000..) => (scale, 0, scale),
        Part::Plain(n) | Part::Scale(n) => (0, n, u64::MAX),
    };
    loop {
        let and = text[end..].strip_prefix(" and ").filter(|_| matches!(last, Part::Scale(100..)));
        let Some(rest) = and.or(text[end..].strip_prefix([' ', '-'])) else { break };
        let word = &rest[..word_length(rest)];
        let Some(next) = part(word) else { break };
        match (last, next) {
            (Part::Plain(20 | 30 | 40 | 50 | 60 | 70 | 80 | 90), Part::Plain(n @ 1..=9))
            | (Part::Scale(100..), Part::Plain(n @ 1..)) => group += n,
            (Part::Plain(_), Part::Scale(scale @ ..1000)) if group < 100 => group *= scale,
            (_, Part::Scale(scale @ 1000..)) if group > 0 && scale < largest => {
                (total, group, largest) = (total + group * scale, 0, scale)
            }
            _ => break,
        }
        (last, end) = (next, text.len() - rest.len() + word.len());
    }
    Some(Numeral::spelled(total + group, at..end))
}

/// `n` in words, up to ninety-nine.
pub fn in_words(n: usize) -> Option<String> {
    match (SMALL.get(n), n % 10) {
        (Some(word), _) => Some((*word).to_owned()),
        (None, 0) => TENS.get(n / 10 - 2).map(|tens| (*tens).to_owned()),
        (None, units) => TENS.get(n / 10 - 2).map(|tens| format!("{tens}-{}", SMALL[units])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<(String, &str)> {
        at(text, 0, &text[..word_length(text)])
            .map(|numeral| (numeral.magnitude.unwrap().to_string(), &text[numeral.digits]))
    }

    #[test]
    fn a_number_takes_only_the_words_that_belong_to_it() {
        for (text, value, words) in [
            ("Thirteen reports", "13", "Thirteen"),
            ("twenty-one two", "21", "twenty-one"),
            ("three four-case suites", "3", "three"),
            ("one hundred and twenty calls", "120", "one hundred and twenty"),
            ("two thousand one hundred", "2100", "two thousand one hundred"),
            ("five and six", "5", "five"),
            ("two dozen", "24", "two dozen"),
        ] {
            assert_eq!(read(text), Some((value.to_owned(), words)));
        }
        assert_eq!(read("tent"), None);
    }

    #[test]
    fn every_spelling_reads_back() {
        for n in 0..100 {
            assert_eq!(read(&in_words(n).unwrap()).unwrap().0, n.to_string());
        }
        assert_eq!(in_words(100), None);
    }
}
