//! Finds the line that prints a prompt or a label which the answer does not have.

use std::sync::LazyLock;

use judge_base::FailureCause;
use judge_base::text::clip;
use judge_compare::Mismatch;
use judge_problem::language::{Source, SourceFile};
use judge_syntax::Highlight;
use regex_lite::Regex;

use super::diagnosis::Diagnosis;
use crate::pattern::pattern;

/// A shorter text could be in the output by chance.
const SHORTEST_TEXT: usize = 4;
const LONGEST_QUOTE: usize = 40;

/// Blames a line only if the output is right once the program's own texts are taken out of it, and
/// the first of them is written in no other line.
pub(super) fn diagnose(source: &Source, mismatch: &Mismatch) -> Option<Diagnosis> {
    let (answer, output) = (&mismatch.expected, &mismatch.actual);
    let is_cut = mismatch
        .panes()
        .map(|pane| pane.is_cut_above || pane.is_cut_below);
    if is_cut.contains(&true) {
        return None;
    }
    let mut stray: Vec<_> = source
        .own_files()
        .flat_map(|file| texts(source, file))
        .collect();
    stray.retain(|(text, _)| output.contains(text) && !answer.contains(text));
    stray.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
    let remove = |rest: String, (text, _): &(&str, _)| rest.replace(text, " ");
    let rest = stray.iter().fold(output.clone(), remove);
    if !rest.split_whitespace().eq(answer.split_whitespace()) {
        return None;
    }
    let (first, place) = *stray.iter().min_by_key(|(text, _)| output.find(text))?;
    if stray
        .iter()
        .any(|(text, other)| *text == first && other.1 != place.1)
    {
        return None;
    }
    let quote = clip(first, 1, LONGEST_QUOTE);
    let text = format!("it prints `{quote}`, which is not part of the answer");
    Some(Diagnosis::new(FailureCause::WrongOutput, text, Some(place)).without_values())
}

/// The fixed parts of a file's string literals, each with its place.
fn texts<'a>(source: &Source, file: &'a SourceFile) -> Vec<(&'a str, (&'a SourceFile, u32))> {
    static NOT_FIXED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^\w*["'`]+|["'`]+$|\\.|%[-+#0-9.]*[hlL]*[a-z]|\$?\{[^}]*\}"#));
    let Some(tree) = source.language.parse(&file.text) else {
        return Vec::new();
    };
    let (mut texts, mut line, mut counted) = (Vec::new(), 1, 0);
    for (range, _) in tree
        .highlights()
        .filter(|(_, kind)| *kind == Highlight::Text)
    {
        line += file.text[counted..range.start].matches('\n').count() as u32;
        counted = range.start;
        let parts = NOT_FIXED.split(&file.text[range]).map(str::trim);
        let is_telling =
            |text: &&str| text.len() >= SHORTEST_TEXT && text.contains(char::is_alphabetic);
        texts.extend(parts.filter(is_telling).map(|text| (text, (file, line))));
    }
    texts
}
