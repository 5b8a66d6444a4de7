//! A JSONPath, and what it asks of the fields that it names.
//!
//! The library evaluates a path but does not show its parts, and they are needed: to catch a
//! mistyped field, and to know whether a column is wanted as text or as numbers. So a path that the
//! library has accepted is split into terms here. `$[?@.tokens > 920].score` tests `tokens`
//! against a number, and selects `score`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use serde_json_path::JsonPath;

use crate::evidence::letter_case::Wanted;
use crate::json::{is_long_integer, span_of};
use crate::reading::names::same_letters;

/// The parser of paths recurses, and backtracks on nested filters.
const NESTING_LIMIT: usize = 8;
const LENGTH_LIMIT: usize = 1000;

pub struct Query {
    pub(super) path: JsonPath,
    pub(super) tests: Vec<Test>,
    /// The names outside filters.
    pub(super) selected: Vec<String>,
    pub(super) has_filter: bool,
    /// Whether it can reach fields without naming them, as `$[*].*` does.
    pub(super) has_wildcard: bool,
    /// Whether each record is selected from on its own, whatever its place and the other records.
    pub(super) is_per_record: bool,
    /// If it ends in names, the records that it takes those fields from, and the names.
    pub(super) holders: Option<(JsonPath, Vec<String>)>,
    /// For each of its outermost filters, the records that it is tried on.
    pub(super) filtered: Vec<JsonPath>,
}

/// One use of a field in a filter.
pub(super) struct Test {
    /// Empty for a bare `@`, and more than one for `@.a.b`.
    pub names: Vec<String>,
    /// Written `@.name`, and not `@['name']` or from `$`.
    pub is_dotted: bool,
    pub against: Against,
    /// By `<`, `<=`, `>` or `>=`.
    pub is_ordered: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Against {
    /// It only has to be there, or be null.
    Nothing,
    Text(String),
    /// With its spelling in the path.
    Number(f64, String),
    Flag,
    /// It is given to `match`, `search` or `length`.
    TextFunction,
    /// Another field, or a function's result.
    Unknown,
}

enum Term<'a> {
    /// `@` or `$`, and the names that follow it directly.
    Field {
        names: Vec<String>,
        is_dotted: bool,
    },
    Token(&'a str),
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, String> {
        let depths = text.chars().scan(0usize, |depth, c| {
            *depth = (*depth + usize::from("([".contains(c)))
                .saturating_sub(usize::from(")]".contains(c)));
            Some(*depth)
        });
        if text.len() > LENGTH_LIMIT || depths.max() > Some(NESTING_LIMIT) {
            return Err(format!(
                "a path may have {LENGTH_LIMIT} bytes and nest {NESTING_LIMIT} deep"
            ));
        }
        let path =
            JsonPath::parse(text).map_err(|error| format!("this is not a JSONPath: {error}"))?;
        let tokens = tokens(text);
        let stars = tokens.iter().filter(|token| **token == "*").count();
        let starts_with_star = matches!(tokens[..], ["$", "[" | ".", "*", ..]);
        let mut query = Self {
            path,
            tests: Vec::new(),
            selected: Vec::new(),
            has_filter: tokens.contains(&"?"),
            has_wildcard: stars > usize::from(starts_with_star),
            is_per_record: is_per_record(&tokens),
            holders: holders(text, &tokens),
            filtered: filtered(text, &tokens),
        };
        query.read_terms(&terms(&tokens))?;
        query.has_wildcard |= query.tests.iter().any(|test| test.names.is_empty());
        for test in query.tests.iter().filter(|test| !test.is_ordered) {
            if let Against::Number(_, written) = &test.against
                && is_long_integer(written)
            {
                return Err(format!(
                    "{written} is too long to be compared as a number: write '{written}' in quotes"
                ));
            }
        }
        Ok(query)
    }

    /// Every name of a field in it.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().flat_map(|test| &test.names).chain(&self.selected).map(String::as_str)
    }

    pub(in crate::evidence) fn wanted(&self) -> Wanted<'_> {
        let textual = self
            .tests
            .iter()
            .filter(|test| matches!(test.against, Against::Text(_) | Against::TextFunction));
        Wanted {
            names: self.names().collect(),
            as_text: textual.filter_map(|test| Some(test.names.last()?.as_str())).collect(),
        }
    }

    /// Whether a filter looks at the value of a field, or with no name of an item in a list.
    pub(super) fn reads(&self, field: Option<&str>) -> bool {
        let mut tests = self.tests.iter().filter(|test| test.against != Against::Nothing);
        tests.any(|test| match (test.names.last(), field) {
            (Some(own), Some(field)) => same_letters(own, field),
            (own, _) => own.is_none(),
        })
    }

    /// A record as the site may show it, which is by the fields that a filter read and no others.
    pub(super) fn describe<'a>(&self, fields: impl Iterator<Item = (&'a str, String)>) -> String {
        let is_named = |name: &str| self.names().any(|own| same_letters(own, name));
        let read = fields.filter(|(name, _)| is_named(name) && self.reads(Some(name)));
        let shown: Vec<_> = read.map(|(name, text)| format!("{name} {text}")).collect();
        if shown.is_empty() { "a record".to_owned() } else { shown.join(", ") }
    }

    /// How it spells a field, if it may test or select that one.
    pub(super) fn spelling<'a>(&'a self, field: &'a str) -> Option<&'a str> {
        self.names().find(|own| same_letters(own, field)).or(self.has_wildcard.then_some(field))
    }

    fn read_terms(&mut self, terms: &[Term]) -> Result<(), String> {
        for (place, term) in terms.iter().enumerate() {
            let near = |step: isize| terms.get(place.checked_add_signed(step)?);
            let token = |step: isize| match near(step) {
                Some(Term::Token(token)) => *token,
                _ => "",
            };
            match term {
                Term::Field { names, .. } if place == 0 => self.selected.extend(names.clone()),
                Term::Field { names, is_dotted } => {
                    let side = [1, -1].into_iter().find(|&side| is_comparison(token(side)));
                    let against = match (side, token(-2), token(-1)) {
                        (Some(side), ..) => literal(token(side * 2)),
                        (None, "match" | "search" | "length", "(") | (None, _, ",")
                            if token(1) != "]" =>
                        {
                            Against::TextFunction
                        }
                        (None, "value", "(") => Against::Unknown,
                        _ => Against::Nothing,
                    };
                    let is_ordered = side.is_some_and(|side| token(side).starts_with(['<', '>']));
                    self.tests.push(Test {
                        names: names.clone(),
                        is_dotted: *is_dotted,
                        against,
                        is_ordered,
                    });
                }
                Term::Token(this) => match (token(-1), unquoted(this), token(1)) {
                    ("[" | ",", Some(name), "]" | ",") => self.selected.push(name),
                    // By RFC 9535 a broken pattern matches nothing, which would be a count of 0.
                    (",", Some(pattern), ")") if Regex::new(&pattern).is_err() => {
                        return Err(format!("`{pattern}` is not a regular expression"));
                    }
                    _ => self.selected.extend(dotted_name(this)),
                },
            }
        }
        Ok(())
    }
}

fn tokens(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"\.\.?[A-Za-z_[^\x00-\x7f]][0-9A-Za-z_[^\x00-\x7f]]*";
        let pattern =
            format!(r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|{name}|-?\d[\d.eE+-]*|[=!<>]=|\w+|\S"#);
        Regex::new(&pattern).expect("valid")
    });
    TOKEN.find_iter(text).map(|found| found.as_str()).collect()
}

/// The text of a path before one of its tokens.
fn before<'a>(text: &'a str, token: &str) -> &'a str {
    &text[..span_of(token, text).map_or(0, |span| span.start)]
}

fn holders(text: &str, mut tokens: &[&str]) -> Option<(JsonPath, Vec<String>)> {
    let (mut names, mut start) = (Vec::new(), text);
    loop {
        let (rest, first, name) = match tokens {
            // `..name` looks wherever the field may be.
            [.., last] if last.starts_with("..") => break,
            [.., ".", "[", _, "]"] => break,
            [rest @ .., open @ "[", inside, "]"] => (rest, open, unquoted(inside)),
            [rest @ .., last] => (rest, last, dotted_name(last)),
            [] => break,
        };
        let Some(name) = name else { break };
        names.insert(0, name);
        (tokens, start) = (rest, before(text, first));
    }
    if names.is_empty() {
        return None;
    }
    Some((JsonPath::parse(start.trim_end()).ok()?, names))
}

fn filtered(text: &str, tokens: &[&str]) -> Vec<JsonPath> {
    // The start of a path up to a filter inside another is no path.
    let starts =
        tokens.windows(2).filter(|pair| *pair == ["[", "?"]).map(|pair| before(text, pair[0]));
    starts.filter_map(|start| JsonPath::parse(&format!("{start}[*]")).ok()).collect()
}

fn terms<'a>(mut tokens: &[&'a str]) -> Vec<Term<'a>> {
    let mut terms = Vec::new();
    while let [first, rest @ ..] = tokens {
        tokens = rest;
        if !matches!(*first, "@" | "$") {
            terms.push(Term::Token(first));
            continue;
        }
        let is_dotted = *first == "@"
            && rest.first().is_some_and(|next| next.starts_with('.') && !next.starts_with(".."));
        let mut names = Vec::new();
        loop {
            if let ["[", inside, "]", rest @ ..] = tokens
                && !matches!(*inside, "*" | ":")
            {
                names.extend(unquoted(inside));
                tokens = rest;
            } else if let Some(name) = tokens.first().and_then(|token| dotted_name(token)) {
                names.push(name);
                tokens = &tokens[1..];
            } else {
                break;
            }
        }
        terms.push(Term::Field { names, is_dotted });
    }
    terms
}

/// Whether the path starts with `[*]`, `..name` or one filter, and never goes back to `$`.
fn is_per_record(tokens: &[&str]) -> bool {
    let starts_so = match tokens {
        ["$", "[", "*", "]", ..] | ["$", ".", "*", ..] => true,
        ["$", "[", "?", rest @ ..] => {
            let mut depth = 0;
            let end = rest.iter().find(|token| {
                depth += i32::from(matches!(**token, "[" | "("))
                    - i32::from(matches!(**token, "]" | ")"));
                depth < 0 || (depth == 0 && **token == ",")
            });
            end == Some(&"]")
        }
        ["$", second, ..] => second.starts_with(".."),
        _ => false,
    };
    starts_so && !tokens[1..].contains(&"$")
}

fn is_comparison(token: &str) -> bool {
    matches!(token, "==" | "!=" | "<" | "<=" | ">" | ">=")
}

fn literal(token: &str) -> Against {
    match (token, unquoted(token), token.parse()) {
        ("null", ..) => Against::Nothing,
        ("true" | "false", ..) => Against::Flag,
        (_, Some(text), _) => Against::Text(text),
        (_, _, Ok(number)) => Against::Number(number, token.to_owned()),
        _ => Against::Unknown,
    }
}

fn dotted_name(token: &str) -> Option<String> {
    let name = token.strip_prefix('.')?.trim_start_matches('.');
    (!name.is_empty()).then(|| name.to_owned())
}

/// The text of a string in either kind of quotes. Its escapes are JSON's, and `\'`.
fn unquoted(token: &str) -> Option<String> {
    let inside = token.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
    let (mut json, mut chars) = (String::from('"'), inside.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => json.push_str("\\\""),
            '\\' => match chars.next()? {
                '\'' => json.push('\''),
                escaped => json.extend(['\\', escaped]),
            },
            c => json.push(c),
        }
    }
    serde_json::from_str(&(json + "\"")).ok()
}

impl Against {
    /// What a field must hold for the test to mean anything, in words and as a check on JSON.
    pub fn wants(&self) -> (&'static str, fn(&Value) -> bool) {
        match self {
            Self::Text(_) => ("text", Value::is_string),
            Self::Number(..) => ("a number", Value::is_number),
            Self::Flag => ("true or false", Value::is_boolean),
            Self::Nothing | Self::TextFunction | Self::Unknown => ("anything", |_| true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_says_what_it_tests_and_what_it_selects() {
        let path =
            r#"$[?920 < @['token count'] && @.é == 'it\'s $[' || match(@.id, "a.*")]['a', "b"]"#;
        let query = Query::parse(path).unwrap();
        let tests: Vec<_> = query
            .tests
            .iter()
            .map(|test| (test.names[0].as_str(), test.against.clone(), test.is_ordered))
            .collect();
        let expected = [
            ("token count", Against::Number(920.0, "920".into()), true),
            ("é", Against::Text("it's $[".into()), false),
            ("id", Against::TextFunction, false),
        ];
        assert!(tests == expected);
        assert_eq!(query.selected, ["a", "b"]);
        assert!(query.is_per_record && !query.has_wildcard);
    }

    #[test]
    fn a_path_that_depends_on_other_records_is_not_per_record() {
        for path in
            ["$", "$[0].x", "$[1:].x", "$[*,0].x", "$[?@.x, 0]", "$[?@.x > $[0].x]", "$..[0]"]
        {
            assert!(!Query::parse(path).unwrap().is_per_record, "{path}");
        }
    }
}
