//! Follows `docs/tutorial.md` as a reader would, by its code blocks.
//!
//! | Block | Is |
//! |---|---|
//! | `sh` | commands to run. They must fail if, and only if, their output is shown with an error |
//! | `text` | the output of the block before, in which `…` stands for any words or, alone, any lines |
//! | `diff` | a change to the file that the text last named |
//! | any other | the contents of that file |

#![cfg(unix)]

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

use crate::support::{BINARY, Project, REPOSITORY, Text};

struct Block {
    language: String,
    text: String,
    /// The last inline code before the block.
    file: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut file) = (Vec::new(), String::new());
    let mut events = pulldown_cmark::TextMergeStream::new(Parser::new(page));
    while let Some(event) = events.next() {
        match event {
            Event::Code(code) => file = code.to_string(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let Some(Event::Text(text)) = events.next() else { panic!("an empty block") };
                let (language, text) = (language.to_string(), text.to_string());
                blocks.push(Block { language, text, file: file.clone() });
            }
            _ => {}
        }
    }
    blocks
}

/// Runs commands in the folder where the last ones ended, with both streams in one as on a terminal.
fn run(home: &Project, commands: &str) -> Text {
    let script =
        format!("exec 2>&1; cd \"$(cat ~/folder)\"; trap 'pwd >~/folder' EXIT\n{commands}");
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let mut bash = home.program("bash");
    bash.args(["-ec", &script])
        .env("HOME", home.path(""))
        .env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
    Text::of(&mut bash)
}

fn is_shown_by(output: &str, shown: &str) -> bool {
    let lines = shown.lines().map(|line| match line {
        "…" => "(?:.*\n)*".to_owned(),
        _ => regex::escape(line).replace('…', ".*") + "\n",
    });
    Regex::new(&format!("^{}$", lines.collect::<String>())).unwrap().is_match(output)
}

/// The lines of a diff that are unmarked or have this mark.
fn side(diff: &str, mark: char) -> String {
    diff.split_inclusive('\n').filter_map(|line| line.strip_prefix([' ', mark])).collect()
}

#[test]
fn every_step_does_what_the_page_shows() {
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/tutorial.md")).unwrap();
    let home = Project::bare();
    home.write("folder", ".");
    home.write(".gitconfig", "[user]\nname = Reader\nemail = reader@example.org\n");

    let mut blocks = blocks(&page).into_iter().peekable();
    while let Some(block) = blocks.next() {
        let file = format!("evals/{}", block.file);
        match block.language.as_str() {
            "sh" => {
                let shown = blocks.next_if(|next| next.language == "text");
                let shown = shown.map_or("…".to_owned(), |shown| shown.text);
                let output = run(&home, &block.text).exits(shown.contains("error[").into()).stdout;
                assert!(
                    is_shown_by(&output, &shown),
                    "{}printed\n{output}not\n{shown}",
                    block.text
                );
            }
            "text" => panic!("output with no command:\n{}", block.text),
            "diff" => home.edit(&file, &side(&block.text, '-'), &side(&block.text, '+')),
            _ => home.write(&file, &block.text),
        }
    }

    // The differences are now 0.3, 0.2, 0.2, 0.3 and 0.25: a mean of 0.25 ± 2.776 × 0.05 / √5.
    assert!(home.read("evals/reports/001/published/v1.1.md").contains("[+0.19 to +0.31](fig:"));
    let report = home.read("evals/site/reports/001/index.html");
    assert!(report.contains("One baseline answer was scored wrongly."));
}
