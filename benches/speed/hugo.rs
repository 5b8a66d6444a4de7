//! The same archive as a Hugo site: a page for each receipt and report, with a table and no chart.

use std::path::Path;
use std::{fs, io};

use serde_json::Value;
use simulator::write;

use crate::Result;

const HEADER: &str = "| case | arm | mean | sd | samples | reason |\n|---|---|---|---|---|---|\n";

fn table(receipt: &Value, reasons: bool) -> String {
    let rows = receipt["results"]["cases"].as_array().into_iter().flatten().map(|row| {
        let cell = |field: &str| row[field].to_string().replace(['"', '[', ']'], "");
        let reason = if reasons { cell("reason") } else { String::new() };
        format!(
            "| {} | {reason} |\n",
            ["id", "mode", "mean", "stddev", "samples"].map(cell).join(" | ")
        )
    });
    rows.fold(HEADER.to_owned(), |table, row| table + &row)
}

/// Writes it in the folder `hugo` of a project.
pub fn mirror(root: &Path) -> Result<()> {
    let site = root.join("hugo");
    for folder in fs::read_dir(root.join("receipts"))? {
        let folder = folder?;
        let id = folder.file_name().display().to_string();
        let mut report = format!("+++\ntitle = \"{id}\"\n+++\n");
        for file in fs::read_dir(folder.path())? {
            let file = file?;
            let name = file.file_name().display().to_string();
            let receipt: Value = serde_json::from_slice(&fs::read(file.path())?)?;
            let hash = receipt["receipt_hash"].as_str().unwrap_or_default();
            let page = format!("+++\ntitle = \"{name}\"\n+++\n\n{}", table(&receipt, true));
            write(&site.join(format!("content/r/{hash}.md")), page)?;
            report += &format!("\n## [{name}](/r/{hash}/)\n\n{}", table(&receipt, false));
        }
        write(&site.join(format!("content/reports/{id}.md")), report)?;
    }
    Ok(add_layouts(&site)?)
}

fn add_layouts(site: &Path) -> io::Result<()> {
    let head = "<!doctype html><title>{{ .Title }}</title><h1>{{ .Title }}</h1>";
    let list = "{{ range .Pages }}<a href=\"{{ .RelPermalink }}\">{{ .Title }}</a>{{ end }}";
    write(&site.join("layouts/_default/single.html"), format!("{head}{{{{ .Content }}}}"))?;
    write(&site.join("layouts/_default/list.html"), format!("{head}{list}"))?;
    let config =
        "baseURL = \"https://example.org/\"\ndisableKinds = [\"taxonomy\", \"term\", \"rss\"]\n";
    write(&site.join("hugo.toml"), config)
}
