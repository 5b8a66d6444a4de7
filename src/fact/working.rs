//! How a value was worked out: an operation on inputs, each of which has a working of its own.
//!
//! A lift of +0.2 is [`Operation::Lift`] on two scores. Each score is [`Operation::Band`] over its
//! cases, and each case is a band over the judge's samples, which are in the receipt.

use super::value::{Part, Value};
use crate::reading::interval::Scale;
use crate::reading::{Better, Label, MetricUnit, Rule};
use crate::receipt::Receipt;

#[derive(Debug, Clone, PartialEq)]
pub enum Operation {
    /// Not worked out here: it is written in the evidence, or is another fact.
    Given,
    /// The value that every input has.
    Same,
    /// The mean and the sample standard deviation of these things, such as "case".
    Band(&'static str),
    Mean(&'static str),
    Median(&'static str),
    Sd(&'static str),
    /// Counts that are out of a total have their totals added too.
    Sum(&'static str),
    Min,
    Max,
    /// The first input minus the second.
    Difference,
    /// The difference of two bands' means, ± the root of the sum of their squared deviations.
    Lift,
    Ratio,
    Product,
    /// The input without its sign.
    Size,
    /// From the lower input to the higher.
    Range,
    /// Pearson's r. Each input has two inputs of its own, which are one point.
    Correlation,
    /// How many inputs are marked.
    Count,
    /// The share of the inputs that are marked.
    Rate,
    /// One part of the only input.
    Part(Part),
    /// The smallest move that two arms' draws could show.
    Resolution,
    /// The draws that two arms would need to show a move of this size.
    DrawsNeeded(f64),
    /// A case's verdict, from its two arms.
    CaseRule(Rule),
    /// The middle 95% of the means of 4,000 resamples of the inputs.
    Bootstrap,
    /// Student's 95% interval for the mean of the inputs.
    Student(Scale),
    /// Wilson's 95% interval for the share of the inputs that are marked.
    Wilson,
    /// Student's 95% interval for the mean of the inputs, within the unit's range.
    MeanInterval(MetricUnit),
    /// Wilson's 95% interval for the only input, a count out of a total, in this unit.
    WilsonOfCount(MetricUnit),
    /// The 95% interval of the first input, whose standard error is the second, within the unit's range.
    Normal(MetricUnit),
    /// The interval of one estimate minus another. The inputs are each, followed by its interval.
    Gap,
    /// The interval of the mean of independent estimates. The inputs are as for [`Self::Gap`].
    Joined,
    /// The place of the marked input among all.
    Rank(Option<Better>),
    /// A leaderboard's verdict, from a place and then from the verdict against the leader.
    Standing(Option<Better>),
    /// A verdict from inputs that are all the same, by their sign and how many they are.
    SignRule,
    /// A verdict from where the only input, a range, lies against zero.
    IntervalRule,
    /// A verdict from the verdicts of the inputs.
    RollUp(RollUp),
    /// A verdict that something other than the scores decided. The notes say what.
    Overruled,
}

/// The rules of [`crate::reading`] that turn several results into one verdict.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RollUp {
    Release,
    Direction,
    /// With the word for a benefit that depends on the side.
    Durability(Label),
    /// With the floor. The last two inputs are the lift and the cost.
    Value(f64),
    /// With the floor, and the word for a rise. The last input is the lift.
    Own(f64, Label),
    Control,
    /// The inputs are the Δ under each harness that was run.
    CrossCheck,
}

/// Where an input was read.
#[derive(Debug, Clone, PartialEq)]
pub enum Evidence {
    Receipt { hash: String, title: String },
    File { path: String },
}

impl Evidence {
    pub fn of(receipt: &Receipt) -> Self {
        Self::Receipt { hash: receipt.hash.clone(), title: title(receipt) }
    }
}

fn title(receipt: &Receipt) -> String {
    format!("{} on {}", receipt.skill, receipt.model)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Working {
    pub name: String,
    /// Absent for something that was lost, or that is only listed to be counted.
    pub value: Option<Value>,
    pub operation: Operation,
    pub inputs: Vec<Working>,
    /// Inputs that need no name, such as a judge's samples. A working has these or `inputs`.
    pub numbers: Vec<f64>,
    /// Whether the operation above picked this input: it was counted, or it decided the verdict.
    pub marked: bool,
    pub notes: Vec<String>,
    pub evidence: Vec<Evidence>,
}

impl Working {
    /// A working without a name or a value, which a fact's own get from the fact.
    pub fn of(operation: Operation, inputs: impl IntoIterator<Item = Self>) -> Self {
        Self {
            name: String::new(),
            value: None,
            operation,
            inputs: inputs.into_iter().collect(),
            numbers: Vec::new(),
            marked: false,
            notes: Vec::new(),
            evidence: Vec::new(),
        }
    }

    pub fn of_numbers(operation: Operation, numbers: impl IntoIterator<Item = f64>) -> Self {
        Self { numbers: numbers.into_iter().collect(), ..Self::of(operation, []) }
    }

    pub fn given(name: impl Into<String>, value: impl Into<Option<Value>>) -> Self {
        Self::of(Operation::Given, []).named(name, value)
    }

    /// A value that is simply written somewhere, which `note` says.
    pub fn stated(note: impl Into<String>) -> Self {
        Self::of(Operation::Given, []).note(note)
    }

    /// A verdict that something other than the scores decided, which `note` says.
    pub fn overruled(note: impl Into<String>) -> Self {
        Self::of(Operation::Overruled, []).note(note)
    }

    /// A receipt as an input, with what it gives.
    pub fn of_receipt(receipt: &Receipt, value: impl Into<Option<Value>>) -> Self {
        Self::given(title(receipt), value).read_from([Evidence::of(receipt)])
    }

    /// The count of all of some things.
    pub fn listing<S: Into<String>>(names: impl IntoIterator<Item = S>) -> Self {
        let things = names.into_iter().map(|name| Self::given(name, None).marked(true));
        Self::of(Operation::Count, things)
    }

    pub fn named(self, name: impl Into<String>, value: impl Into<Option<Value>>) -> Self {
        Self { name: name.into(), value: value.into(), ..self }
    }

    pub fn renamed(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The name and the value, without how it was worked out.
    pub fn result_only(self) -> Self {
        Self::given(self.name, self.value)
    }

    /// Drops the inputs that are not marked.
    pub fn keeping_marked(mut self) -> Self {
        self.inputs.retain(|input| input.marked);
        self
    }

    pub fn marked(self, marked: bool) -> Self {
        Self { marked, ..self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn read_from(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    /// Where it and all its inputs were read.
    pub fn all_evidence(&self) -> Vec<&Evidence> {
        self.evidence.iter().chain(self.inputs.iter().flat_map(Self::all_evidence)).collect()
    }

    /// The one number that stands for the value.
    pub fn number(&self) -> Option<f64> {
        Some(self.value.as_ref()?.scalar()?.1)
    }

    /// For an arm, how many answers its band is over.
    pub fn answers(&self) -> usize {
        self.inputs.iter().filter(|draw| draw.value.is_some()).count().max(1)
    }
}
