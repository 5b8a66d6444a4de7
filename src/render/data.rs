//! Facts as JSON and CSV.

use serde::Serialize;

use crate::fact::{Fact, Value};
use crate::version::{Caveat, Ledger};

/// A fact's value in JSON.
#[derive(Serialize)]
pub struct FactJson<'a> {
    #[serde(flatten)]
    pub value: &'a Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<&'a Caveat>,
}

/// One fact a line, so that a change reads well as a diff.
pub fn json(facts: &[Fact], ledger: &Ledger) -> serde_json::Result<Vec<u8>> {
    let mut out = b"{\"format\":1,\"facts\":{".to_vec();
    for (place, fact) in facts.iter().enumerate() {
        out.extend_from_slice(if place == 0 { b"\n" } else { b",\n" });
        serde_json::to_writer(&mut out, &fact.key)?;
        out.push(b':');
        serde_json::to_writer(
            &mut out,
            &FactJson {
                value: &fact.value,
                caveats: ledger.caveats_on(&fact.key).iter().collect(),
            },
        )?;
    }
    out.extend_from_slice(b"\n}}\n");
    Ok(out)
}

pub fn csv(facts: &[Fact], ledger: &Ledger) -> csv::Result<Vec<u8>> {
    // A spreadsheet would run text that starts like a formula.
    let inert = |text: &str| {
        if text.trim_start().starts_with(['=', '+', '-', '@']) {
            format!("'{text}")
        } else {
            text.to_owned()
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["key", "kind", "value", "second", "caveat"])?;
    for fact in facts {
        let [kind, mut value, second] = fact.value.fields();
        if let Value::Text(text) = &fact.value {
            value = inert(text);
        }
        let caveats: Vec<_> = ledger.caveats_on(&fact.key).iter().map(Caveat::to_string).collect();
        writer.write_record([&inert(&fact.key), &kind, &value, &second, &caveats.join(" ")])?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
