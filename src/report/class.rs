//! An author's own sums of labels, such as `did-not = ["below", "no-separation"]`.

use super::{Comparison, Reader, all};
use crate::project::spec::{Reading, ReportSpec};
use crate::reading::Label;
use crate::text::listed;

#[derive(Debug)]
pub struct Class {
    pub name: String,
    pub labels: Vec<Label>,
}

impl Class {
    pub fn includes(&self, verdict: Label) -> bool {
        self.labels.iter().any(|label| label.includes(verdict))
    }
}

/// Reads `[classes]`. Each label must be one that the headline tally has.
pub(super) fn classes(
    spec: &ReportSpec,
    headline: Option<&Comparison>,
    reader: &mut Reader,
) -> Option<Vec<Class>> {
    let Some(name) = spec.classes.keys().next() else { return Some(Vec::new()) };
    let Some(headline) = headline.filter(|headline| headline.plan.reading != Reading::Trials)
    else {
        return reader.refuse(
            name.span(),
            "classes add up the verdicts of rows or cases, and this report's headline has none",
        );
    };
    reader.check_names("class", spec.classes.keys())?;
    let known: Vec<Label> = headline.tally().labels().collect();
    all(spec.classes.iter().map(|(name, labels)| {
        if Label::from_name(name.get_ref()).is_some() {
            return reader.refuse(name.span(), "a class cannot have the name of a verdict");
        }
        if labels.is_empty() {
            return reader.refuse(name.span(), "this class lists no label");
        }
        if let Some(unknown) = labels.iter().find(|label| !known.contains(label.get_ref())) {
            let names: Vec<_> = known.iter().map(|label| label.name()).collect();
            let error = reader.invalid(
                unknown.span(),
                format!("this report does not tally `{}`", unknown.get_ref()),
            );
            return reader.fail(error.note(format!("it tallies {}", listed(&names))));
        }
        let labels = labels.iter().map(|label| *label.get_ref()).collect();
        Some(Class { name: name.get_ref().clone(), labels })
    }))
}
