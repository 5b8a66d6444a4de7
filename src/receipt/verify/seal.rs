//! The entry point, and the check of the hash.

use super::node::Node;
use super::recognize::is_receipt;
use super::recompute::recompute;
use crate::diagnostic::{Code, Diagnostic, any_error};
use crate::json::Json;
use crate::receipt::verified::Receipt;
use crate::source::Source;
use crate::text::sha256;

/// Verifies one JSON file. Gives nothing, and adds no error, if it is not a receipt.
pub fn verify(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<Receipt> {
    let json =
        Json::parse(source, Code::InvalidReceipt).map_err(|error| diagnostics.push(error)).ok()?;
    if !is_receipt(&json) {
        return None;
    }
    let root = Node::root(&json, source);
    let stored = root.get("receipt_hash");
    let Some(sealed) = stored.json.as_str() else {
        let error = stored.expected("a sha256 in hex").note("the rest of this file is a receipt");
        diagnostics.push(error);
        return None;
    };
    let hash = sha256(json.canonical(Some("receipt_hash"), source.text.len()));
    let mut found = Vec::new();
    let receipt = recompute(&root, &hash, &mut found).unwrap_or_else(|error| {
        found.push(error);
        None
    });
    if sealed != hash {
        let message = "this receipt has changed since it was sealed";
        let mut error = Diagnostic::error(Code::HashMismatch, message)
            .at(stored.location())
            .label(format!("its contents hash to {hash}"));
        // What no longer recomputes follows from the same edit, and helps to find it.
        for clue in found.extract_if(.., |found| found.code == Code::RecomputeMismatch) {
            error = error.note(clue.message);
        }
        found.insert(0, error);
    }
    let is_faulty = any_error(&found);
    diagnostics.append(&mut found);
    if is_faulty { None } else { receipt }
}
