//! What the preview adds to a page: a script that reloads it, and the errors or warnings.

use annotate_snippets::Renderer;

use super::preview::Shown;
use crate::cli::print::Printer;
use crate::diagnostic::Diagnostic;
use crate::text::{counted, escape_html};

/// Where a page asks whether there is a newer one.
pub const STATE: &str = "/.driftpress-state";
const MOST_LISTED: usize = 50;

const PANEL: &str = "position:fixed;z-index:9999;box-sizing:border-box;overflow:auto;\
                     font:14px/1.5 ui-monospace,monospace";

/// The page that was rendered for `file`, with the additions at the end of its body.
pub fn add_to(page: &[u8], file: &str, shown: &Shown, printer: &Printer) -> String {
    // No edit would remove a caution about the evidence, so the terminal alone has those.
    let to_mend = shown.diagnostics.iter().filter(|found| !found.is_caution());
    let (errors, warnings): (Vec<_>, Vec<_>) = to_mend.partition(|found| found.is_error());
    let source = shown.newest.as_ref().and_then(|edition| edition.source_of(file));
    let (here, elsewhere): (Vec<_>, Vec<_>) =
        warnings.into_iter().partition(|found| source.is_some() && found.file() == source.as_ref());

    let mut extra = reloader(&shown.state());
    if !errors.is_empty() {
        extra += &error_panel(&listing(&errors, printer));
    } else if !here.is_empty() || !elsewhere.is_empty() {
        let mut summary = counted(here.len() + elsewhere.len(), "warning");
        if !here.is_empty() {
            summary += &format!(", {} on this page", here.len());
        }
        extra += &warning_panel(&summary, &listing(&[here, elsewhere].concat(), printer));
    }
    let mut page = String::from_utf8_lossy(page).into_owned();
    page.insert_str(page.rfind("</body>").unwrap_or(page.len()), &extra);
    page
}

fn reloader(state: &str) -> String {
    format!(
        r#"<script>(async () => {{
  const state = () => fetch("{STATE}").then((answer) => answer.text()).catch(() => "{state}");
  while (await state() === "{state}") await new Promise((wake) => setTimeout(wake, 100));
  location.reload();
}})()</script>"#
    )
}

/// The first of some diagnostics, as the terminal shows them.
fn listing(found: &[&Diagnostic], printer: &Printer) -> String {
    let listed = found.iter().take(MOST_LISTED);
    let mut texts: Vec<_> = listed.map(|found| printer.human(found, &Renderer::plain())).collect();
    if found.len() > MOST_LISTED {
        texts.push(format!("The terminal has {} more.", found.len() - MOST_LISTED));
    }
    format!(
        "<pre tabindex=\"0\" style=\"font:inherit;white-space:pre;background:none;color:inherit;\
         border:0;padding:0\">{}</pre>",
        escape_html(&texts.join("\n\n"))
    )
}

fn error_panel(listing: &str) -> String {
    format!(
        "<div id=\"driftpress-errors\" role=\"alert\" style=\"{PANEL};inset:auto 0 0;max-height:60vh;\
         padding:1rem 1.5rem;background:#1d1416;color:#ffe9e9;border-top:4px solid #ff6b6b\">\
         <strong>The build failed. Behind this is the last good page.</strong>{listing}</div>"
    )
}

/// One line in a corner until it is opened. It then stays open when the page reloads.
fn warning_panel(summary: &str, listing: &str) -> String {
    format!(
        r#"<details id="driftpress-warnings" style="{PANEL};inset:auto 0 0 auto;max-width:100%;max-height:40vh;margin:0;padding:.3rem .8rem;background:#211b0c;color:#fff3cf;border:0;border-top:4px solid #f2b824">
<summary style="cursor:pointer;font:inherit;color:inherit">{summary}</summary>{listing}</details>
<script>{{
  const panel = document.getElementById("driftpress-warnings");
  panel.open = sessionStorage.getItem(panel.id) === "true";
  panel.ontoggle = () => sessionStorage.setItem(panel.id, panel.open);
}}</script>"#
    )
}
