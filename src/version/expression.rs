//! Expressions over every fact that can be cited.

use super::cited::citing_version;
use super::{Ledger, Version};
use crate::fact::expression::{Evaluation, Evaluator, Expr, Facts, Pattern};
use crate::fact::{Fact, Key, LookupError, Working};

struct Lookup<'l> {
    ledger: &'l Ledger,
    with_working: bool,
}

impl Facts for Lookup<'_> {
    fn fact(&self, key: &str) -> Result<Fact, LookupError> {
        Ok(self.ledger.get(key)?.fact)
    }

    fn matching(&self, text: &str) -> Result<Vec<(Fact, Vec<String>)>, LookupError> {
        let (ledger, text) = (self.ledger, self.ledger.facts.canonical(text));
        let (key, pattern) = (Key::parse(&text), Pattern(&text));
        let is_faulty = |id: &String| key.owner == id || key.owner == "*";
        if ledger.facts.faulty.iter().any(is_faulty) {
            return Err(LookupError::Faulty);
        }
        let facts = match citing_version(key) {
            Some((id, version)) => ledger.frozen_like(key, ledger.record(id, version)?),
            None => ledger.under(pattern.prefix()),
        };
        let last = Key::whole_and_part(&text).map(|(_, part)| part);
        let unversioned = key.current();
        let select = |fact: Fact| {
            let part = last.and_then(|part| fact.part(part));
            [fact].into_iter().chain(part).find_map(|fact| {
                let own = Key::parse(&fact.key).current();
                let names =
                    Pattern(&unversioned).names(&own)?.into_iter().map(str::to_owned).collect();
                Some((fact, names))
            })
        };
        Ok(facts.into_iter().filter_map(select).collect())
    }

    fn working(&self, fact: &Fact) -> Option<Working> {
        let cited = self.with_working.then(|| self.ledger.get(&fact.key).ok())??;
        Some(self.ledger.working(&cited))
    }
}

impl Ledger {
    pub fn evaluate(&self, expression: &Expr) -> Result<Evaluation, LookupError> {
        Evaluator::new(&Lookup { ledger: self, with_working: false }).evaluate(expression)
    }

    pub fn evaluate_text(&self, text: &str) -> Result<Evaluation, LookupError> {
        self.evaluate(&text.parse().map_err(LookupError::Unknown)?)
    }

    /// The facts that a key or an expression reads.
    pub fn read_by(&self, text: &str) -> Vec<Fact> {
        if Expr::is_formula(text) {
            self.evaluate_text(text).map(|evaluation| evaluation.read).unwrap_or_default()
        } else {
            Vec::from_iter(self.get(text).map(|cited| cited.fact))
        }
    }

    /// An expression's working, with those of the facts that it reads if they are few.
    pub(super) fn working_of_expression(&self, text: &str) -> Option<Working> {
        const FEW: usize = 4;
        let lookup = Lookup { ledger: self, with_working: self.read_by(text).len() <= FEW };
        Some(Evaluator::new(&lookup).evaluate(&text.parse().ok()?).ok()?.working)
    }

    /// What a key or an expression means in the frozen text of one version of report `id`.
    pub fn as_of(&self, text: &str, id: &str, version: &Version) -> String {
        let of_key = |key: &str| self.key_as_of(key, id, version);
        match text.parse::<Expr>() {
            Ok(expression) if Expr::is_formula(text) => {
                expression.map_keys(false, &mut |key, _| of_key(key)).to_string()
            }
            _ => of_key(text),
        }
    }
}
