//! The conditions that a case is run under.

named! {
    /// The condition that a row was run under.
    pub enum Mode {
        WithSkill = "with_skill",
        Baseline = "baseline",
        Placebo = "placebo",
    }
}

impl Mode {
    /// The mode as keys spell it.
    pub fn slug(self) -> &'static str {
        if self == Self::WithSkill { "with-skill" } else { self.name() }
    }

    pub fn from_slug(slug: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|mode| mode.slug() == slug)
    }

    pub fn words(self) -> &'static str {
        if self == Self::WithSkill { "with skill" } else { self.name() }
    }
}
