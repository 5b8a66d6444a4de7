//! A share card: a page's title, its description and a report's tally.

use super::canvas::{Canvas, Rgb};
use crate::reading::Label;
use crate::render::font::{SANS, SERIF_BOLD, Type};
use crate::render::view::index::Card;
use crate::render::view::tally::TallyView;
use crate::render::{Document, Site};
use crate::text::{counted, printable};

pub const WIDTH: u32 = 1200;
pub const HEIGHT: u32 = 630;

const MARGIN: f32 = 64.0;
const MEASURE: f32 = WIDTH as f32 - 2.0 * MARGIN;
const TITLE_TOP: f32 = 150.0;
const TITLE_SIZES: [f32; 4] = [66.0, 56.0, 46.0, 38.0];
/// Where the part under the title ends.
const BOTTOM: f32 = 560.0;
const BAR_HEIGHT: f32 = 26.0;
const GAP: f32 = 16.0;
/// The distance between lines, as a multiple of the type's size.
const LEADING: f32 = 1.25;

// The light colours of the built-in style sheet.
const PAPER: Rgb = [0xfc, 0xfb, 0xf8];
const INK: Rgb = [0x1b, 0x1f, 0x27];
const SOFT: Rgb = [0x57, 0x5e, 0x6b];
const LINK: Rgb = [0x17, 0x50, 0xa8];
const FLAG: Rgb = [0x7a, 0x4a, 0x00];

fn color_of(verdict: &str) -> Rgb {
    use Label::*;
    match Label::from_name(verdict) {
        Some(Improved | Above | Durable | Passed | ResistsDrift | Saving) => [0x0b, 0x6e, 0x4f],
        Some(Regressed | Below | WorseWithSkill | Failed) => [0xb3, 0x26, 0x1e],
        Some(
            Mixed | Less | SubstrateDependent | TierDependent | MismatchedScenario | DriverOnly,
        ) => [0xb9, 0x77, 0x1c],
        Some(More | Priced) => LINK,
        Some(NotEnoughDraws | Inconclusive) => [0x5b, 0x47, 0xa8],
        Some(NotMeasured | Refused) => [0xdf, 0xdc, 0xd3],
        _ => [0xa9, 0xb0, 0xbc],
    }
}

/// All that a card says.
pub struct CardText {
    site: String,
    /// "Report 7 · release drift · 2026-01-13".
    kicker: String,
    title: String,
    description: Option<String>,
    /// What a report sets against what.
    subject: Option<String>,
    tally: Option<TallyView>,
    /// What a reader should know before trusting the tally.
    warnings: Vec<String>,
    notice: Option<String>,
}

impl Site<'_> {
    pub(in crate::render) fn card_text(&self, document: &Document) -> CardText {
        let page = document.page();
        let Card { title, description, report: card, .. } = self.card(page);
        let mut text = CardText {
            site: printable(&self.config.title).into_owned(),
            kicker: "Essay".to_owned(),
            title,
            description,
            subject: None,
            tally: None,
            warnings: Vec::new(),
            notice: self.config.notice.as_deref().map(|notice| printable(notice).into_owned()),
        };
        if let Some(card) = card {
            text.kicker = format!("Report {} · {}", card.id, card.question);
            text.warnings = self.warnings(&card.id, card.tally.as_ref());
            if card.tally.is_some() {
                (text.subject, text.tally) = (Some(self.names().titled(&card.subject)), card.tally);
            }
        }
        if let Some(date) = page.date {
            text.kicker += &format!(" · {date}");
        }
        text
    }

    fn warnings(&self, id: &str, tally: Option<&TallyView>) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some([_, .., last]) = self.ledger.histories.get(id).map(|all| &all.records[..]) {
            warnings.push(format!("Amended: v{}", last.version));
        }
        if tally.is_some_and(|tally| tally.uncounted.is_some()) {
            warnings.push("Not every row is counted".to_owned());
        }
        let caveats = self.ledger.caveats_under(id).len();
        if caveats > 0 {
            warnings.push(counted(caveats, "caveat"));
        }
        let cautions = self.ledger.facts.reports.get(id).map_or(0, |report| report.cautions.len());
        if cautions > 0 {
            warnings.push(counted(cautions, "caution"));
        }
        warnings
    }
}

/// Lines of text in one type and colour.
struct Paragraph {
    lines: Vec<String>,
    face: Type,
    color: Rgb,
}

/// Whether a text comes out right when its characters are set one by one from the left. Hebrew,
/// Arabic and the scripts of India do not, and the fonts have no Chinese, Japanese or Korean.
fn can_set(text: &str, face: Type) -> bool {
    text.chars().all(|c| face.has(c) && !('\u{590}'..='\u{109f}').contains(&c))
}

fn sans(size: f32) -> Type {
    Type { font: &SANS, size }
}

impl Paragraph {
    /// A text that takes more than `most` lines loses its last words, and never part of a number.
    /// One that cannot be set is left out.
    fn new(text: &str, face: Type, color: Rgb, most: usize) -> Self {
        let mut lines: Vec<_> = face.wrap(text, MEASURE).into_iter().map(str::to_owned).collect();
        if !can_set(text, face) {
            lines.clear();
        }
        if lines.len() > most {
            lines.truncate(most);
            if let Some(last) = lines.last_mut() {
                *last = format!("{} …", face.wrap(last, MEASURE - face.width(" …"))[0]);
            }
        }
        Self { lines, face, color }
    }

    /// A title in the largest type in which it fits `height`.
    fn title(text: &str, height: f32) -> Self {
        let serif = Type { font: &SERIF_BOLD, size: 1.0 };
        let font = if can_set(text, serif) { serif.font } else { &SANS };
        let room = |size: f32| (height / (size * LEADING)) as usize;
        let fits = |&size: &f32| Type { font, size }.wrap(text, MEASURE).len() <= room(size);
        let [.., smallest] = TITLE_SIZES;
        let size = TITLE_SIZES.into_iter().find(fits).unwrap_or(smallest);
        Self::new(text, Type { font, size }, INK, room(size))
    }

    fn height(&self) -> f32 {
        self.lines.len() as f32 * self.face.size * LEADING
    }

    /// Gives the top of what comes next.
    fn draw(&self, canvas: &mut Canvas, top: f32) -> f32 {
        for (number, line) in self.lines.iter().enumerate() {
            let baseline = top + self.face.size * (number as f32 * LEADING + 1.0);
            canvas.text(line, self.face, MARGIN, baseline, self.color);
        }
        top + self.height()
    }
}

impl CardText {
    fn tally_words(&self) -> Option<String> {
        self.tally.as_ref().map(TallyView::sentence)
    }

    /// The card for someone who cannot see it.
    pub fn alt(&self) -> String {
        let tally = self.tally_words().map(|words| format!(" · {words}")).unwrap_or_default();
        format!("{} · {}{tally}", self.kicker, self.title)
    }

    pub fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut canvas = Canvas::new(WIDTH, HEIGHT, PAPER);
        canvas.rectangle(0.0, 0.0, WIDTH as f32, 12.0, LINK);
        let brand = Type { font: &SERIF_BOLD, size: 32.0 };
        Paragraph::new(&self.site, brand, LINK, 1).draw(&mut canvas, 48.0);
        Paragraph::new(&self.kicker, sans(25.0), SOFT, 1).draw(&mut canvas, 106.0);

        let paragraph = |text: Option<&str>, size, color, most| {
            Paragraph::new(text.unwrap_or_default(), sans(size), color, most)
        };
        let subject = paragraph(self.subject.as_deref(), 23.0, SOFT, 2);
        let bar = if self.tally.is_some() { BAR_HEIGHT + 2.0 * GAP } else { 0.0 };
        let words = paragraph(self.tally_words().as_deref(), 28.0, INK, 3);
        let warnings = paragraph(Some(&self.warnings.join(" · ")), 23.0, FLAG, 1);
        let top = BOTTOM - subject.height() - bar - words.height() - warnings.height();
        let title = Paragraph::title(&self.title, top - GAP - TITLE_TOP);
        let under_title = title.draw(&mut canvas, TITLE_TOP) + GAP / 2.0;
        // Half a sentence could say the opposite of the whole, so it is all there or not at all.
        let description = paragraph(self.description.as_deref(), 28.0, SOFT, usize::MAX);
        if under_title + description.height() + GAP <= top {
            description.draw(&mut canvas, under_title);
        }
        let top = subject.draw(&mut canvas, top);
        if let Some(tally) = &self.tally {
            draw_bar(&mut canvas, tally, top + GAP);
        }
        let top = words.draw(&mut canvas, top + bar - GAP / 2.0);
        warnings.draw(&mut canvas, top + GAP / 2.0);
        paragraph(self.notice.as_deref(), 17.0, SOFT, 2).draw(&mut canvas, BOTTOM + GAP);
        canvas.png()
    }
}

/// A stretch for each verdict, as long as its share, in the order of the words under it.
fn draw_bar(canvas: &mut Canvas, tally: &TallyView, top: f32) {
    const BETWEEN: f32 = 4.0;
    let parts = || tally.parts.iter().filter(|part| part.count > 0);
    let total: usize = parts().map(|part| part.count).sum();
    let room = MEASURE + BETWEEN - BETWEEN * parts().count() as f32;
    let mut left = MARGIN;
    for part in parts() {
        let width = room * part.count as f32 / total as f32;
        canvas.rectangle(left, top, width, BAR_HEIGHT, color_of(part.verdict.slug));
        left += width + BETWEEN;
    }
}
