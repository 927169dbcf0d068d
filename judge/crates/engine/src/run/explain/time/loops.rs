//! The loops of a source, by the lines that they span.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use judge_problem::language::Source;
use judge_syntax::Node;
use regex_lite::{Captures, Regex};

use super::samples::Place;
use crate::pattern::pattern;

const KINDS: [&str; 5] = [
    "for_statement",
    "while_statement",
    "do_statement",
    "for_range_loop",
    "enhanced_for_statement",
];

/// For each of the student's files, its loops in the order in which they begin.
pub(super) struct Loops<'a>(HashMap<&'a str, Vec<RangeInclusive<u32>>>);

impl<'a> Loops<'a> {
    pub(super) fn of(source: &'a Source) -> Self {
        let macros = loop_macros(source);
        let lines = |node: Node| {
            node.line()..=node.line() + node.text().trim_end().matches('\n').count() as u32
        };
        let in_file = |text: &str| {
            let text = as_while_loops(text, &macros);
            let tree = source.language.parse(&text)?;
            let loops = tree.nodes().filter(|node| KINDS.contains(&node.kind()));
            Some(loops.map(lines).collect())
        };
        let files = source.own_files();
        let files = files.filter_map(|file| Some((&*file.name, in_file(&file.text)?)));
        Self(files.collect())
    }

    /// The first lines of the loops that hold a line, the innermost first.
    pub(super) fn around(&self, place: Place<'a>) -> impl Iterator<Item = Place<'a>> {
        let loops = self.0.get(place.file).into_iter().flatten().rev();
        let holding = loops.filter(move |lines| lines.contains(&place.line));
        holding.map(move |lines| Place {
            line: *lines.start(),
            ..place
        })
    }
}

/// The names of macros such as `rep(i, n)`, which stand for the head of a loop.
fn loop_macros(source: &Source) -> Vec<&str> {
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)\([^)]*\)[\s\\]*(?:for|while)\b")
    });
    let files = source.own_files();
    let definitions = files.flat_map(|file| DEFINITION.captures_iter(&file.text));
    let names = definitions.filter_map(|found| Some(found.get(1)?.as_str()));
    names.collect()
}

/// Makes `rep(i, n)` into `while(i, n)`, which the grammar takes for a loop.
fn as_while_loops(text: &str, macros: &[&str]) -> String {
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)[ \t]*\("));
    let rewrite = |call: &Captures| match macros.contains(&&call[1]) {
        true => "while(".to_owned(),
        false => call[0].to_owned(),
    };
    CALL.replace_all(text, rewrite).into_owned()
}
