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
        let is_ours = |name: &str| name.len() < 16 && strsim::osa_distance(name, "driftpress") <= 2;
        let switch = match TWO_WORDS.captures(&comment).map(|found| found.extract().1) {
            Some(["driftpress", colon, "off"]) if colon.contains(':') => Switch::Off,
            Some(["driftpress", colon, "on"]) if colon.contains(':') => Switch::On,
            Some([name, ..]) if is_ours(name) => Switch::Mistyped,
            _ if comment.trim_start().starts_with("driftpress: off") => Switch::Mistyped,
            _ => return None,
        };
        Some(Self { switch, span })
    }
}

/// The parts of a file, in order, in which a number that nothing checks counts as attributed, and
/// an error for each marker that exempts nothing.
pub type Exempt = (Vec<Range<usize>>, Vec<Diagnostic>);

/// Exempts what lies between each `off` and its `on`.
pub fn between(markers: &[Marker], source: &Source) -> Exempt {
    const FORM: &str = "put `<!-- driftpress: off -->` before the numbers that are not about \
                        the evidence, and `<!-- driftpress: on -->` after them";
    const UNCLOSED: &str = "this `off` has no `on` of its own, so it switches nothing off";
    let (mut parts, mut faults, mut open) = (Vec::new(), Vec::new(), None);
    for Marker { switch, span } in markers {
        match switch {
            Switch::Off => faults.extend(open.replace(span).map(|earlier| (earlier, UNCLOSED))),
            Switch::On if let Some(off) = open.take() => parts.push(off.end..span.start),
            Switch::On => faults.push((span, "this `on` has no `off` before it")),
            Switch::Mistyped => faults.push((span, "this is not a marker that driftpress knows")),
        }
    }
    let faults = faults.into_iter().chain(open.map(|off| (off, UNCLOSED)));
    let errors = faults.map(|(span, why)| source.error(Code::InvalidPage, span.clone(), why));
    (parts, errors.map(|error| error.help(FORM)).collect())
}

/// Exempts nothing, as in a page of the site.
pub fn refused(markers: &[Marker], source: &Source) -> Exempt {
    const WHY: &str = "checking cannot be switched off or on in a page of the site";
    const HELP: &str =
        "delete this, and link each number to its source or give a reason: [3](fig:none \"why\")";
    let error = |it: &Marker| source.error(Code::InvalidPage, it.span.clone(), WHY).help(HELP);
    (Vec::new(), markers.iter().map(error).collect())
}
