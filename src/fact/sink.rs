//! Collects the facts under one prefix, and skips the work for all others.

use super::{Basis, Fact, Value, is_under};

pub struct Sink<'a, 'w> {
    wanted: &'w str,
    /// Whether only the wanted key itself is of interest, and nothing below it.
    exact: bool,
    key: String,
    basis: Basis<'a>,
    facts: Vec<Fact<'a>>,
}

impl<'a, 'w> Sink<'a, 'w> {
    pub fn new(wanted: &'w str, exact: bool) -> Self {
        Self { wanted, exact, key: String::new(), basis: Basis::Nothing, facts: Vec::new() }
    }

    /// Runs `emit` with `segments` added to the key, if anything wanted can be there.
    pub fn scope(&mut self, segments: &str, basis: Basis<'a>, emit: impl FnOnce(&mut Self)) {
        let (length, outer) = (self.key.len(), std::mem::replace(&mut self.basis, basis));
        if !segments.is_empty() && length > 0 {
            self.key.push('/');
        }
        self.key.push_str(segments);
        if is_under(self.wanted, &self.key) || (!self.exact && is_under(&self.key, self.wanted)) {
            emit(self);
        }
        self.key.truncate(length);
        self.basis = outer;
    }

    /// Adds a fact, if it has a value.
    pub fn put(&mut self, name: &str, about: &'static str, value: impl Into<Option<Value>>) {
        self.put_with(name, about, || value.into());
    }

    /// Like `put`, for a value that is worth not working out.
    pub fn put_with(
        &mut self,
        name: &str,
        about: &'static str,
        value: impl FnOnce() -> Option<Value>,
    ) {
        self.scope(name, self.basis, |sink| {
            if sink.key.len() >= sink.wanted.len()
                && let Some(value) = value()
            {
                sink.facts.push(Fact { key: sink.key.clone(), value, about, basis: sink.basis });
            }
        });
    }

    pub fn into_facts(self) -> Vec<Fact<'a>> {
        self.facts
    }
}
