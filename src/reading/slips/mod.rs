//! Records of scores that are probably slips, and would move a result unseen.
//!
//! Each rule gives the first such record. None drops or mends one: the author does, or says that
//! it is meant.

mod spelling;
mod totals;
mod values;

pub use spelling::{misspelt_name, stray_arm};
pub use totals::summary_row;
pub use values::{Bounds, is_share, odd_value};

use super::paired::Score;

named! {
    /// What a name says about a score.
    pub enum Role {
        Case = "case",
        Arm = "arm",
        Run = "run",
        Skill = "skill",
        Model = "model",
    }
}

/// In the order of [`Role::ALL`].
type Names<'a> = [Option<&'a str>; 5];

/// One run of one case.
#[derive(Debug, Clone, Copy)]
pub struct Observation<'a> {
    pub names: Names<'a>,
    pub score: Option<Score>,
}

impl<'a> Observation<'a> {
    fn name(&self, role: Role) -> Option<&'a str> {
        self.names[role as usize]
    }

    /// Its names without some, which is what it shares with the records that differ only in those.
    fn without(&self, roles: &[Role]) -> Names<'a> {
        let mut names = self.names;
        roles.iter().for_each(|&role| names[role as usize] = None);
        names
    }
}

/// A name that is probably not what it seems.
#[derive(Debug, PartialEq)]
pub struct NameSlip<'a> {
    /// The place of the first observation that has it.
    pub at: usize,
    pub role: Role,
    pub name: &'a str,
    /// The name that it may be meant for. Without one, it is that of a total.
    pub meant: Option<&'a str>,
}
