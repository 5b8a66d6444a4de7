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

const SIGN: &str = "inset:0 0 auto;margin:0;padding:.3rem .8rem;background:#211b0c;color:#fff3cf";

/// The page that was rendered for `file`, with the additions at the end of its body.
pub fn add_to(page: &[u8], file: &str, shown: &Shown, printer: &Printer) -> String {
    // No edit would remove a caution about the evidence, so the terminal alone has those.
    let to_mend = shown.diagnostics.iter().filter(|found| !found.is_caution());
    let (errors, warnings): (Vec<_>, Vec<_>) = to_mend.partition(|found| found.is_error());
    let source = shown.newest.as_ref().and_then(|edition| edition.source_of(file));
    let has_failed = !errors.is_empty();
    let (noun, found) = if has_failed { ("error", errors) } else { ("warning", warnings) };
    let (here, elsewhere): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|found| source.is_some() && found.file() == source.as_ref());

    let mut extra = reloader(&shown.state());
    if !here.is_empty() || !elsewhere.is_empty() {
        let mut summary = counted(here.len() + elsewhere.len(), noun);
        summary.extend((!here.is_empty()).then(|| format!(", {} on this page", here.len())));
        summary
            .extend(shown.is_stale.then_some(". Behind this is the last page that could be made"));
        extra += &panel(has_failed, &summary, &listing(&[here, elsewhere].concat(), printer));
    }
    if shown.newest.as_ref().is_some_and(|it| !it.has(file) && !it.shows_drafts()) {
        extra += &format!(
            "<p style=\"{PANEL};{SIGN}\">If this page is a draft, run <code>driftpress serve --drafts</code> to see it.</p>"
        );
    }
    let mut page = String::from_utf8_lossy(page).into_owned();
    page.insert_str(page.rfind("</body>").unwrap_or(page.len()), &extra);
    page
}

fn reloader(state: &str) -> String {
    format!(
        r#"<p id="driftpress-stopped" role="status" hidden style="{PANEL};{SIGN}">The preview has stopped. This page will reload when it is back.</p>
<script>(async () => {{
  const state = async () => {{
    const now = await fetch("{STATE}").then((answer) => answer.text()).catch(() => null);
    document.getElementById("driftpress-stopped").hidden = now !== null;
    return now ?? "{state}";
  }};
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

/// Errors start open and warnings folded. Each then stays as it is left when the page reloads.
fn panel(has_failed: bool, summary: &str, listing: &str) -> String {
    let (id, colors) = if has_failed {
        ("driftpress-errors", "background:#1d1416;color:#ffe9e9;border-top:4px solid #ff6b6b")
    } else {
        ("driftpress-warnings", "background:#211b0c;color:#fff3cf;border-top:4px solid #f2b824")
    };
    format!(
        r#"<style>.driftpress-error {{ background: #ffd9d6; color: #7a100a; text-decoration: underline wavy #b3261e; cursor: help }}</style>
<details id="{id}" style="{PANEL};inset:auto 0 0 auto;max-width:100%;max-height:30vh;margin:0;padding:.3rem .8rem;border:0;{colors}">
<summary style="cursor:pointer;font:inherit;color:inherit">{summary}</summary>{listing}</details>
<script>{{
  const panel = document.getElementById("{id}");
  panel.open = (sessionStorage.getItem(panel.id) ?? "{has_failed}") === "true";
  panel.ontoggle = () => sessionStorage.setItem(panel.id, panel.open);
}}</script>"#
    )
}
