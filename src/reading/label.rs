//! Every verdict that anything can get, and the classes that group them.

named! {
    pub enum Label {
        Improved = "improved",
        Regressed = "regressed",
        /// With the skill, against the placebo.
        Above = "above",
        Below = "below",
        /// The second of any other two arms, against the first.
        More = "more",
        Less = "less",
        /// First on a leaderboard; the same where nothing says which way is better.
        Leads = "leads",
        Highest = "highest",
        Mixed = "mixed",
        NoSeparation = "no-separation",
        /// Clearly worse than the leader.
        Behind = "behind",
        NotEnoughDraws = "not-enough-draws",
        Inconclusive = "inconclusive",
        NotMeasured = "not-measured",
        Refused = "refused",
        /// The project has withdrawn the receipt. It is in no tally.
        Withdrawn = "withdrawn",
        Durable = "durable",
        SubstrateDependent = "substrate-dependent",
        TierDependent = "tier-dependent",
        NoEffect = "no-effect",
        Helps = "helps",
        Hurts = "hurts",
        Flat = "flat",
        Priced = "priced",
        Saving = "saving",
        DriverOnly = "driver-only",
        Passed = "passed",
        Failed = "failed",
        ResistsDrift = "resists-drift",
        Converges = "converges",
        WorseWithSkill = "worse-with-skill",
        MismatchedScenario = "mismatched-scenario",
        Suggestive = "suggestive",
        /// A class: at least one case separated.
        Separated = "separated",
        /// A class: the same against the placebo, which is another question.
        SeparatedFromPlacebo = "separated-from-placebo",
        /// A class: separated, with a lift at or above the floor.
        Cleared = "cleared",
        /// A class: anything that got a verdict.
        Measured = "measured",
    }
}

impl Label {
    /// Whether something with `verdict` is counted under this label.
    pub fn includes(self, verdict: Self) -> bool {
        use Label::*;
        match self {
            Separated => {
                verdict.is_up()
                    || verdict.is_down()
                    || matches!(verdict, Mixed | Behind | Priced | Saving | DriverOnly)
            }
            SeparatedFromPlacebo => matches!(verdict, Above | Below | Mixed),
            Cleared => matches!(verdict, Priced | Saving),
            Measured => !NotMeasured.includes(verdict) && verdict != Withdrawn,
            NotMeasured => matches!(verdict, NotMeasured | Refused),
            label => label == verdict,
        }
    }

    /// Whether this is some pair of arms' word for a rise.
    pub fn is_up(self) -> bool {
        matches!(self, Self::Improved | Self::Above | Self::More)
    }

    pub fn is_down(self) -> bool {
        matches!(self, Self::Regressed | Self::Below | Self::Less)
    }

    /// Whether a row with this verdict says that some case of it fell.
    pub fn tells_of_a_fall(self) -> bool {
        self.is_down() || self == Self::Mixed
    }

    pub fn is_class(self) -> bool {
        matches!(
            self,
            Self::Separated | Self::SeparatedFromPlacebo | Self::Cleared | Self::Measured
        )
    }

    /// The classes that this label divides, narrowest first.
    pub fn classes(self) -> impl Iterator<Item = Self> {
        let member = if self == Self::Cleared { Self::Priced } else { self };
        let separated = if matches!(self, Self::Above | Self::Below) {
            Self::SeparatedFromPlacebo
        } else {
            Self::Separated
        };
        [Self::Cleared, separated, Self::Measured]
            .into_iter()
            .filter(move |class| *class != self && class.includes(member))
    }

    /// The verdict in a table.
    pub fn words(self) -> &'static str {
        match self {
            Self::Above => "above the placebo",
            Self::Below => "below the placebo",
            Self::SeparatedFromPlacebo => "separated from the placebo",
            Self::More => "clearly higher",
            Self::Less => "clearly lower",
            Self::Leads => "in the lead",
            Self::Behind => "clearly behind",
            Self::NoSeparation => "no separation detected",
            Self::NotEnoughDraws => "not enough draws",
            Self::NotMeasured => "not measured",
            Self::NoEffect => "no separation on any side",
            Self::ResistsDrift => "resists drift",
            Self::WorseWithSkill => "worse with the skill",
            Self::MismatchedScenario => "mismatched scenario",
            label => label.name(),
        }
    }

    /// The verdict after a count: "3 improved", "1 with no separation detected".
    pub fn after(self, count: usize) -> String {
        crate::text::count_of(count, self.words())
    }
}
