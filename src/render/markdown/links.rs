//! Where an author's links lead, and the links that figures become.

use super::Writer;
use crate::project::Target;
use crate::prose::{Figure, Standing};
use crate::render::encode;
use crate::render::view::figures::preview;
use crate::text::escape_html;

const SOURCED: &str = r#" class="fig attributed" data-preview="Not checked against the evidence: its source is linked.""#;

/// The style sheet gives this its word. It follows the figure, as a word before one would be read
/// as part of the sentence.
const SUPERSEDED: &str = r#"<span class="superseded-mark"></span>"#;

/// A figure, and the id that its derivation links back to.
pub struct Mark<'a> {
    pub figure: &'a Figure,
    pub id: Option<String>,
}

/// The attributes of a figure's link.
pub struct Attributes {
    pub href: String,
    /// Its class and its preview.
    pub look: String,
    is_superseded: bool,
}

/// The tags around a link, or around one run of a figure's words.
pub struct Tags {
    pub start: String,
    pub end: &'static str,
    is_superseded: bool,
}

impl Tags {
    /// What ends a figure's last words.
    pub fn last_end(&self) -> String {
        [self.end, if self.is_superseded { SUPERSEDED } else { "" }].concat()
    }
}

impl Writer<'_> {
    /// The tags around the Markdown link that starts at `offset`. None if it is to stay plain text.
    pub(super) fn link(&self, offset: usize, url: &str, title: &str) -> Option<Tags> {
        let mark = self.cited.get(&offset);
        if let Some(tags) = mark.and_then(|mark| self.tags(mark, false)) {
            return Some(tags);
        }
        let (href, title) = (escape_html(&self.url(url)?), escape_html(title));
        let class = if mark.is_some() { SOURCED } else { "" };
        let title = if title.is_empty() { title } else { format!(" title=\"{title}\"") };
        let start = format!("<a href=\"{href}\"{class}{title}>");
        Some(Tags { start, end: "</a>", is_superseded: false })
    }

    /// None if the figure is to stay plain text. Links do not nest, so a figure inside one gets
    /// only its preview.
    pub(super) fn tags(&self, mark: &Mark, in_link: bool) -> Option<Tags> {
        let Attributes { href, look, is_superseded } = self.attributes(mark.figure)?;
        let id = self.id_attribute(mark);
        let (start, end) = if in_link || mark.figure.linked {
            (format!("<span {look}{id}>"), "</span>")
        } else {
            (format!("<a href=\"{href}\" {look}{id}>"), "</a>")
        };
        Some(Tags { start, end, is_superseded })
    }

    /// Nothing after the first time, so that a figure in several runs has its id once.
    pub(super) fn id_attribute(&self, mark: &Mark) -> String {
        match &mark.id {
            Some(id) if self.written_ids.borrow_mut().insert(id.clone()) => {
                format!(" id=\"{}\"", escape_html(id))
            }
            _ => String::new(),
        }
    }

    /// None if the figure is to stay plain text.
    pub(super) fn attributes(&self, figure: &Figure) -> Option<Attributes> {
        let ledger = self.site.ledger;
        let (mut class, mut is_superseded) = ("fig".to_owned(), false);
        let (anchor, preview) = match &figure.standing {
            Standing::Checked { key, agrees: true } => {
                let cited = ledger.get(key).ok()?;
                if cited.superseded_by.is_some() {
                    class.push_str(" superseded");
                    // The page of an old version says so once, for all its figures.
                    is_superseded = self.document.record.is_none();
                }
                if !ledger.caveats(&cited.fact).is_empty() {
                    class.push_str(" has-caveat");
                }
                (key.as_str(), self.site.names().titled(&preview(&cited, ledger)))
            }
            Standing::Attributed(Some(reason)) => {
                class.push_str(" attributed");
                ("attributed", format!("Not checked against the evidence: {reason}"))
            }
            _ => return None,
        };
        let (page, preview) = (self.document.figures_address(), escape_html(&preview));
        Some(Attributes {
            href: format!("{}{}#{}", self.root, encode(&page), encode(anchor)),
            look: format!("class=\"{class}\" data-preview=\"{}\"", preview.replace('\n', "&#10;")),
            is_superseded,
        })
    }

    /// Where a link leads from this page. A frozen text cannot be mended, so its dead links are dropped.
    pub(super) fn url(&self, url: &str) -> Option<String> {
        let frozen = self.document.record.is_some();
        match self.site.resolve(url, &self.document.page().kind) {
            Target::Internal { .. } if url.starts_with('#') && !frozen => Some(url.to_owned()),
            Target::Internal { address, tail, .. } => {
                let address = self.site.plan.find(&address)?;
                Some(format!(
                    "{}{}{}",
                    self.root,
                    encode(&address),
                    if frozen { "" } else { &tail }
                ))
            }
            _ => (!url.starts_with("fig:")).then(|| url.to_owned()),
        }
    }

    /// Whether a bare address can be a link that is sure not to fail the build, as nothing checks it.
    pub(super) fn is_safe_to_link(&self, url: &str) -> bool {
        let target = self.site.resolve(url, &self.document.page().kind);
        !matches!(target, Target::Internal { anchor: Some(_), .. })
    }
}
