//! The files of `[redirects]` in the configuration.
//!
//! A static host sends no redirects. A page can forward its reader, but an image or a data file
//! cannot, so its old address gets a copy of the file at the new one.

use toml::Spanned;

use super::{Job, Planner, is_whole};
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::extension;
use crate::project::Target;
use crate::render::badge::Topic;

/// Whether files like this one are fetched by a program, which would not follow a page.
fn is_embedded(address: &str) -> bool {
    let kind = extension(address);
    let is_image = mime_guess::from_ext(&kind).iter().any(|mime| mime.type_() == "image");
    is_image || matches!(&*kind, "json" | "csv" | "tsv" | "xml" | "atom" | "rss")
}

impl Planner<'_, '_> {
    pub(super) fn add_redirects(&mut self, analysis: &Analysis) {
        for (from, to) in &analysis.project.config.redirects {
            let from = from.trim_start_matches('/');
            let forward = Job::Redirect(to.get_ref().clone());
            if from.is_empty() || from.ends_with('/') || matches!(&*extension(from), "html" | "htm")
            {
                self.add(from, forward);
                continue;
            }
            match Target::of(to.get_ref(), "", &analysis.project.config) {
                Target::Internal { address, .. } if self.is_like(from, &address) => {
                    self.add(from, Job::Copy(address))
                }
                target if extension(from) == "svg" => {
                    let url = match target {
                        Target::Internal { address, .. } => {
                            format!("{}{address}", analysis.project.config.base_url.as_str())
                        }
                        _ => crate::text::printable(to.get_ref()).into_owned(),
                    };
                    self.add(from, Job::BadgeSvg(Topic::Moved(url)));
                    self.warn(analysis, from, to, "becomes an image that says where it has moved");
                }
                _ => {
                    self.add(&format!("{from}/"), forward);
                    if is_embedded(from) {
                        self.warn(analysis, from, to, "forwards only a reader in a browser");
                    }
                }
            }
        }
    }

    /// Whether `to` is a file of the kind that `from` names. A page's folder may have a dot too.
    fn is_like(&self, from: &str, to: &str) -> bool {
        let is_page = to.ends_with('/') || self.plan.place(&format!("{to}/")).is_some();
        !is_page && !extension(from).is_empty() && extension(from) == extension(to)
    }

    fn warn(&mut self, analysis: &Analysis, from: &str, to: &Spanned<String>, outcome: &str) {
        let message = format!("/{from} is not a page, so it {outcome}");
        let help =
            format!("redirect it to a .{} file of this site, to get a copy", extension(from));
        let place = analysis.project.config_source.locate(to.span());
        self.diagnostics.push(Diagnostic::warning(Code::BrokenLink, message).at(place).help(help));
    }

    /// Checks where each redirect leads, once every file is planned.
    pub(super) fn check_redirects(&mut self, analysis: &Analysis) {
        if !is_whole(analysis) {
            return;
        }
        let (config, source) = (&analysis.project.config, &analysis.project.config_source);
        for to in config.redirects.values() {
            let fault = match Target::of(to.get_ref(), "", config) {
                Target::External => continue,
                Target::Internal { address, .. } => match self.plan.job(&address) {
                    None => "is not on this site",
                    Some(Job::Redirect(next))
                        if config.redirects.values().any(|to| to.get_ref() == next) =>
                    {
                        "is itself a redirect"
                    }
                    Some(Job::Copy(_) | Job::BadgeSvg(Topic::Moved(_))) => "is itself a redirect",
                    Some(_) => continue,
                },
                Target::Other => "is not a web address",
            };
            self.diagnostics.push(source.error(
                Code::BrokenLink,
                to.span(),
                format!("this redirect leads to {}, which {fault}", to.get_ref()),
            ));
        }
    }
}
