//! What else the text around a citation says of its fact: whose it is, and what it is out of.

use super::claim::denominator_at;
use super::history::introducer;
use super::label::phrases;
use super::pass::{Binding, Pass, Use, Work};
use super::tally::SEPARATORS;
use crate::diagnostic::Diagnostic;
use crate::fact::Value;

impl<'a> Pass<'a> {
    pub(super) fn setting(
        &mut self,
        work: &mut Work,
        binding: &Binding<'a>,
    ) -> Result<(), Diagnostic> {
        let (tokens, fact, owner) = (
            &work.paragraph.tokens,
            &binding.cited.fact,
            crate::fact::Key::parse(&binding.cited.fact.key).owner,
        );
        let named = self.named_report(work, binding);
        if let Some(other) = named.filter(|id| id != owner && self.checker.names.is_report(owner)) {
            let message =
                format!("the text is about report {other}, but the key is report {owner}'s");
            return Err(self.contradiction(work, binding, binding.tokens.clone(), message));
        }
        let total =
            denominator_at(tokens, binding.tokens.end).filter(|&at| work.uses[at] == Use::Taken);
        let label = fact.counted_label().filter(|_| fact.key.contains("/tally/"));
        if let (Some(at), Some(label), &Value::Count { of: Some(of), .. }) =
            (total, label, &fact.value)
        {
            let stated = tokens.number(at).and_then(|total| total.magnitude.ok());
            let mut totals =
                label.classes().filter_map(|class| self.sibling(&fact.key, class)).chain([of]);
            if !totals.any(|total| stated == Some(total.into())) {
                let message = format!("{} is out of {of}, not {}", fact.key, tokens.text_of(at));
                return Err(self.contradiction(
                    work,
                    binding,
                    binding.tokens.start..at + 1,
                    message,
                ));
            }
        }
        Ok(())
    }

    /// The report that a citation's own text names, or that a cited tally is directly said of.
    fn named_report(&self, work: &mut Work, binding: &Binding) -> Option<String> {
        let (paragraph, link, key) = (work.paragraph, &binding.tokens, &binding.cited.fact.key);
        let tokens = &paragraph.tokens;
        // A row or a column may well hold another report's receipts.
        if let [only] = paragraph.mentions_in(link.clone()) {
            return (!key.contains("/column/") && !key.contains("/skill/"))
                .then(|| only.id.clone());
        }
        let label = binding.cited.fact.counted_label().filter(|_| key.contains("/tally/"))?;
        let subject = introducer(tokens, link.start, |at| tokens.is(at, &[","]));
        let mention = paragraph.nearest(link.start).filter(|mention| {
            let opens = mention.at
                == paragraph.sentence(mention.at).start
                    + usize::from(tokens.follows(mention.at, "in"));
            opens && !mention.listed && subject == mention.end.checked_sub(1)
        });
        // The next in a list of one report's verdicts.
        let continued = work.listing.take().filter(|(end, last, _)| {
            let worded = !phrases(&self.checker.vocabulary, tokens, link.clone()).is_empty();
            worded && *last != label && (*end..link.start).all(|at| tokens.is(at, &SEPARATORS))
        });
        let id = mention.map(|mention| mention.id.clone()).or(continued.map(|(.., id)| id))?;
        work.listing = Some((link.end, label, id.clone()));
        Some(id)
    }
}
