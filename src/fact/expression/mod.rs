//! Expressions over facts, such as `mean(7/skill/*/new/lift)` and `7/skill/api-docs/verdict=mixed`.
//!
//! A link, a table's header, an English clause and a report's named figure all come to an [`Expr`],
//! and [`Evaluator`] is the one place that works out its value and its working.

mod evaluate;
mod parse;
mod pattern;

use std::fmt;

pub use evaluate::{Evaluation, Evaluator, Facts};
pub use pattern::Pattern;

named! {
    pub enum Function {
        Difference = "difference",
        Ratio = "ratio",
        Sum = "sum",
        Mean = "mean",
        Median = "median",
        Min = "min",
        Max = "max",
        Range = "range",
        Count = "count",
        More = "more",
        Less = "less",
        None = "none",
        Only = "only",
        Top = "top",
        Bottom = "bottom",
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(f64),
    /// A key, a pattern, or a name among a function's last operands.
    Key(String),
    /// `{A,B}`: all that its members select.
    Set(Vec<Expr>),
    /// `KEY=regressed`, or `KEY={regressed,mixed}` for either.
    Is(Box<Expr>, Vec<String>),
    Call(Function, Vec<Expr>),
}

impl Expr {
    /// Whether a text is more than one fact's key.
    pub fn is_formula(text: &str) -> bool {
        text.contains(['(', '=', '*', '{'])
    }

    pub fn call(function: Function, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(function, operands.into_iter().collect())
    }

    /// The same, with each key and pattern replaced. `change` is also told whether a function such
    /// as `mean` gathers its facts into one, as `is_gathered` says of the whole.
    pub fn map_keys(
        &self,
        is_gathered: bool,
        change: &mut impl FnMut(&str, bool) -> String,
    ) -> Self {
        use Function::*;
        let is_gathered = is_gathered
            || matches!(self, Self::Call(it, _) if !matches!(it, Difference | Ratio | More | Less));
        let mut all =
            |list: &[Self]| Vec::from_iter(list.iter().map(|it| it.map_keys(is_gathered, change)));
        match self {
            Self::Number(_) => self.clone(),
            Self::Key(key) => Self::Key(change(key, is_gathered)),
            Self::Set(members) => Self::Set(all(members)),
            Self::Is(left, words) => {
                Self::Is(Box::new(left.map_keys(is_gathered, change)), words.clone())
            }
            Self::Call(function @ (Only | Top | Bottom), list) => {
                let (first, names) = list.split_at(list.len().min(1));
                Self::call(*function, all(first).into_iter().chain(names.iter().cloned()))
            }
            Self::Call(function, operands) => Self::Call(*function, all(operands)),
        }
    }

    /// The numbers that are written in it.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Number(x) => vec![*x],
            Self::Key(_) => Vec::new(),
            Self::Is(left, _) => left.numbers(),
            Self::Set(list) | Self::Call(_, list) => list.iter().flat_map(Self::numbers).collect(),
        }
    }
}

fn joined<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(",")
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(x) => x.fmt(f),
            Self::Key(key) => f.write_str(key),
            Self::Set(members) => write!(f, "{{{}}}", joined(members)),
            Self::Is(left, words) if words.len() == 1 => write!(f, "{left}={}", joined(words)),
            Self::Is(left, words) => write!(f, "{left}={{{}}}", joined(words)),
            Self::Call(function, operands) => write!(f, "{function}({})", joined(operands)),
        }
    }
}
