//! `cite`, the language server, and what a reviewer is shown.

mod cite;
mod editor;
mod review;
