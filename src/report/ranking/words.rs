//! The ranking rule in plain words.

use super::Board;
use crate::reading::Better;

impl Board {
    /// A paragraph each.
    pub fn rule_words(&self) -> Vec<String> {
        let first = match self.metrics[0].better {
            Some(Better::Higher) => "the highest first",
            Some(Better::Lower) => "the lowest first",
            None => "the highest first, which is not to say best",
        };
        let ranked = format!(
            "Models are ranked by “{}”, {first}, and equal means share a place.",
            self.metrics[0].title
        );
        let (own, against) = if self.is_stated {
            (
                "Each figure is an aggregate, shown as its file states it. With several groups or runs, a model's figure is the mean of its groups' means, unless its file states one over them all. \
                 It has a 95% interval only from a stated standard error, or from a count out of a total, and none where it is a mean of several runs.",
                "Nothing pairs two aggregates, so the interval of their difference is made from their own two intervals, by Newcombe's method.",
            )
        } else {
            (
                "A model's figure is the mean of its case means, so each case has the same weight. A lost run is left out, and never counts as zero. \
                 Its 95% interval is Wilson's where each case is one pass or fail, and otherwise Student's t over the case means.",
                "Each model is set against the leader by the paired rule, over the cases that both have. That is more exact than looking at whether their own intervals overlap.",
            )
        };
        vec![
            format!("{ranked} {own}"),
            format!(
                "{against} A model is clearly apart from the leader only if the whole 95% interval of the difference is on one side of zero. \
                 Where several share the lead, it is enough to be apart from one. \
                 Anything else is no separation detected, which is not proof that the two are level."
            ),
        ]
    }
}
