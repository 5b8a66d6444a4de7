//! Verifying receipts, and their own verdicts.

pub mod later;
mod own_verdict;
mod verifying;
