//! A quick way to tell whether files have changed.
//!
//! It is XXH3, which is many times faster than SHA-256 but proves nothing against forgery. So it
//! only ever compares a text with an earlier reading of it, and never stands for a receipt's hash.

use std::fmt;

use twox_hash::XxHash3_128;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Checksum(u128);

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        Self(XxHash3_128::oneshot(bytes))
    }

    /// Of some contents under a name.
    pub fn of_file(name: &str, contents: &[u8]) -> Self {
        Self::of(&[&Self::of(contents).0.to_le_bytes(), name.as_bytes()].concat())
    }

    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }

    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_le_bytes(bytes))
    }
}

/// The checksum of a set of files is the sum of theirs, so they can be taken in any order.
impl std::iter::Sum for Checksum {
    fn sum<I: Iterator<Item = Self>>(checksums: I) -> Self {
        Self(checksums.fold(0, |sum, checksum| sum.wrapping_add(checksum.0)))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
