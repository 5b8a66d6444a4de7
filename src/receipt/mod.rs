//! The receipt format: hash, parse and recompute.
//!
//! The files here say what a [`Receipt`] holds, and `verify/` makes one from JSON. Nothing else
//! can, so every figure in it has been recomputed, except those that it lists as [`Declared`].

mod annotations;
mod archive;
mod band;
mod case;
mod declared;
mod economics;
mod judge;
mod mode;
mod verified;
mod verify;

pub use annotations::Annotations;
pub use archive::{Archive, FileKind, Load, Original};
pub use band::{Band, Lift, Spread};
pub use case::{Arm, Case, Check, Draw, Exclusion};
pub use declared::{Declared, DeclaredFigure};
pub use economics::{Call, Calls, Economics, Price};
pub use judge::undated;
pub use mode::Mode;
pub use verified::{FakeToolCalls, Receipt, Shortcoming};
pub use verify::verify;

/// The fewest hex digits that a hash is cited by.
pub const HASH_PREFIX: usize = 8;
