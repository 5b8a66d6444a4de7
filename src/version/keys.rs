//! Keys as readers see them.

use crate::fact::Subject;
use crate::text::segment;

/// A key as a reader would say it: "a-skill", or "peer › a-skill › run-2".
pub fn in_words(key: &str) -> String {
    let structural =
        |part: &&str| matches!(*part, "tally" | "skill" | "scenario" | "case" | "verdict");
    let key = key.replacen("/model/", "/", 1);
    key.split('/').skip(1).filter(|part| !structural(part)).collect::<Vec<_>>().join(" › ")
}

/// The start that the keys of all facts of one case share, if the fact under `key` is of a case.
pub fn key_of_case<'k>(key: &'k str, subject: &Subject) -> Option<&'k str> {
    let segments = format!("/case/{}/", segment(subject.case.as_ref()?));
    Some(&key[..key.rfind(&segments)? + segments.len() - 1])
}
