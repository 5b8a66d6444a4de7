//! The comments `<!-- driftpress: off -->` and `<!-- driftpress: on -->`, and what lies between.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

/// A marker, or what was most likely meant for one: two words, of which the first is or is nearly
/// our name. A longer comment about driftpress is only a comment.
static TWO_WORDS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(\w+)(\s*:\s*|[\s=-]+)([\w-]+)\s*$").expect("valid"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Switch {
    Off,
    On,
    Mistyped,
}

#[derive(Debug, Clone)]
pub struct Marker {
    switch: Switch,
    /// The whole comment, in the source.
    span: Range<usize>,
}

impl Marker {
    /// The marker that a comment with this text is, if it is one.
    pub(super) fn read(comment: &str, span: Range<usize>) -> Option<Self> {
        let comment = comment.to_lowercase();
        let switch = match TWO_WORDS.captures(&comment).map(|found| found.extract().1) {
            Some(["driftpress", colon, "off"]) if colon.contains(':') => Switch::Off,
            Some(["driftpress", colon, "on"]) if colon.contains(':') => Switch::On,
            Some([name, ..])
                if name.len() < 16 && strsim::osa_distance(name, "driftpress") <= 2 =>
            {
                Switch::Mistyped
            }
            _ if comment.trim_start().starts_with("driftpress: off") => Switch::Mistyped,
            _ => return None,
        };
        Some(Self { switch, span })
    }
}

/// The parts of a file, in order, in which a number that nothing checks counts as attributed.
#[derive(Debug, Default)]
pub struct Exempt(Vec<Range<usize>>);

impl Exempt {
    /// What lies between each `off` and its `on`. Any other marker is an error, and exempts nothing.
    pub fn between(markers: &[Marker], source: &Source, errors: &mut Vec<Diagnostic>) -> Self {
        const FORM: &str = "put `<!-- driftpress: off -->` before the numbers that are not about \
                            the evidence, and `<!-- driftpress: on -->` after them";
        let mut refuse = |marker: &Marker, message: &str| {
            errors.push(source.error(Code::InvalidPage, marker.span.clone(), message).help(FORM));
        };
        const UNCLOSED: &str = "this `off` has no `on` of its own, so it switches nothing off";
        let (mut parts, mut open) = (Vec::new(), None);
        for marker in markers {
            match (marker.switch, open) {
                (Switch::Off, None) => open = Some(marker),
                (Switch::Off, Some(earlier)) => {
                    refuse(earlier, UNCLOSED);
                    open = Some(marker);
                }
                (Switch::On, Some(off)) => {
                    parts.push(off.span.end..marker.span.start);
                    open = None;
                }
                (Switch::On, None) => refuse(marker, "this `on` has no `off` before it"),
                (Switch::Mistyped, _) => {
                    refuse(marker, "this is not a marker that driftpress knows")
                }
            }
        }
        if let Some(off) = open {
            refuse(off, UNCLOSED);
        }
        Self(parts)
    }

    /// Nothing, as in a page of the site, where each marker is an error.
    pub fn nothing(markers: &[Marker], source: &Source, errors: &mut Vec<Diagnostic>) -> Self {
        errors.extend(markers.iter().map(|marker| {
            let message = "checking cannot be switched off or on in a page of the site";
            source.error(Code::InvalidPage, marker.span.clone(), message).help(
                "delete this, and link each number to its source or give a reason: [3](fig:none \"why\")",
            )
        }));
        Self::default()
    }

    pub fn contains(&self, offset: usize) -> bool {
        let next = self.0.partition_point(|part| part.end <= offset);
        self.0.get(next).is_some_and(|part| part.contains(&offset))
    }
}
