//! Makes a solution report what it does, by wrapping its conditions and its arithmetic in calls.
//!
//! The readings are counts and values, so they are the same on every machine. This knows no types,
//! and the caller must be ready for a result that does not compile.

use std::cmp::Reverse;

use judge_base::text::clip;
use judge_problem::language::Source;
use judge_syntax::{Grammar, Node};

use super::measure::{Measure, Place, Quantity};
use crate::harden::mutate::grammar_of;

/// Their readings must fit in the end of standard error that the sandbox keeps.
const MOST_SITES: usize = 250;
const MARK: &str = "judge-probe ";
const LONGEST_CODE: usize = 50;

/// A solution with probes.
pub(super) struct Probed {
    pub source: Source,
    /// What each of its readings means. Some places in the report are unused.
    pub measures: Vec<Option<Measure>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Probe {
    /// The condition of a loop.
    Loop,
    Branch,
    Value,
    /// The size of a container that is about to grow.
    Size,
    /// The `tail` of `while (head < tail)`, which shows how much a queue in an array holds.
    Tail,
    /// The target of Python's `+=`, which is a statement and cannot be wrapped.
    Assigned,
}

impl Probe {
    fn of_condition(statement: Node) -> Option<Self> {
        match statement.kind() {
            "while_statement" | "do_statement" | "for_statement" => Some(Self::Loop),
            "if_statement" | "elif_clause" | "conditional_expression" => Some(Self::Branch),
            _ => None,
        }
    }

    fn quantities(self) -> [Option<Quantity>; 3] {
        use Quantity::*;
        match self {
            Self::Loop => [Some(Rounds), None, Some(RoundsInARow)],
            Self::Branch => [Some(TimesTrue), Some(TimesFalse), None],
            Self::Value | Self::Assigned => [Some(Highest), Some(Lowest), None],
            Self::Size | Self::Tail => [Some(Size), None, None],
        }
    }

    /// The expression whose readings it takes.
    fn shown(self, node: Node) -> String {
        let head = node.parent().and_then(|parent| parent.child("left"));
        match (self, node.child("left"), head) {
            (Self::Assigned, Some(target), _) => target.text().into(),
            (Self::Tail, _, Some(head)) => format!("{} - {}", node.text(), head.text()),
            _ => Vec::from_iter(node.text().split_whitespace()).join(" "),
        }
    }

    /// The texts that go before and after the node.
    fn around(self, node: Node, site: usize) -> (String, String) {
        let wrap = |function| (format!(" judge_probe_{function}({site}, ("), "))".into());
        let read = || format!("judge_probe_value({site}, {})", self.shown(node));
        match self {
            Self::Assigned => (String::new(), format!("; {}", read())),
            Self::Tail => (format!("({}, ", read()), ")".into()),
            Self::Loop | Self::Branch => wrap("test"),
            Self::Size => wrap("size"),
            Self::Value => wrap("value"),
        }
    }
}

/// Adds probes to the solution's main file. `None` for a language other than C, C++ and Python.
pub(super) fn with_probes(original: &Source) -> Option<Probed> {
    let grammar = grammar_of(original)?;
    let find = match grammar {
        Grammar::C | Grammar::Cpp => probe_in_c,
        Grammar::Python => probe_in_python,
        _ => return None,
    };
    let file = original.own_entry();
    let tree = judge_syntax::parse(&file.text, grammar).ok()?;
    let nodes = tree.root().subtree_where(may_hold_probes);
    let sites: Vec<_> = nodes
        .filter(|node| node.is_named() && has_variable(*node))
        .filter_map(|node| Some((node, find(node)?)))
        .take(MOST_SITES)
        .collect();
    if sites.is_empty() {
        return None;
    }

    // At one offset, inner probes close before outer ones, and all close before any opens.
    let mut insertions = Vec::new();
    let mut measures = Vec::new();
    for (site, &(node, probe)) in sites.iter().enumerate() {
        let (mut before, after) = probe.around(node, site);
        if !file.text[..node.range().start].ends_with(char::is_alphanumeric) {
            // A blank would change Python's indentation.
            before = before.trim_start().into();
        }
        insertions.push((node.range().start, 1 + site as isize, before));
        insertions.push((node.range().end, -(site as isize), after));
        if probe == Probe::Loop {
            let (offset, text) = end_of_streak(node, site, &file.text)?;
            insertions.push((offset, 1, text));
        }
        let place = Place {
            line: node.line(),
            code: clip(&probe.shown(node), 1, LONGEST_CODE),
        };
        measures.extend(probe.quantities().map(|quantity| {
            Some(Measure {
                quantity: quantity?,
                place: Some(place.clone()),
            })
        }));
    }
    measures.push(Some(Quantity::Stack.into()));
    let (start, prelude) = prelude(tree.root(), sites.len());
    insertions.push((start, 0, prelude));
    insertions.sort_by_key(|&(offset, order, _)| Reverse((offset, order)));

    let mut source = original.clone();
    let probed = (source.files.iter_mut()).find(|other| other.name == file.name)?;
    for (offset, _, text) in insertions {
        probed.text.insert_str(offset, &text);
    }
    Some(Probed { source, measures })
}

/// Code for the start of a loop, and its offset. Without it, a streak would run on after a `break`.
fn end_of_streak(condition: Node, site: usize, text: &str) -> Option<(usize, String)> {
    let is_loop = |node: &Node| Probe::of_condition(*node) == Some(Probe::Loop);
    let start = condition.ancestors().find(is_loop)?.range().start;
    let call = format!("judge_probe_test({site}, 0)");
    let code = match condition.grammar() {
        Grammar::Python => format!("{call}\n{}", text[..start].rsplit('\n').next()?),
        _ => format!("if ({call}) {{}} else "),
    };
    Some((start, code))
}

/// The readings in what a probed solution wrote to standard error.
pub(super) fn readings(stderr: &str) -> Option<Vec<u64>> {
    let report = stderr
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix(MARK))?;
    report.split(' ').map(|word| word.parse().ok()).collect()
}

/// The code behind the probes, and where it goes.
fn prelude(root: Node, sites: usize) -> (usize, String) {
    if root.grammar() != Grammar::Python {
        let header = include_str!("probe.h");
        return (0, format!("#define JUDGE_PROBE_SITES {sites}\n{header}"));
    }
    let futures = (root.children()).filter(|node| node.kind() == "future_import_statement");
    let names = "judge_probe_test, judge_probe_value, judge_probe_size";
    let module = include_str!("probe.py");
    (
        futures.last().map_or(0, |last| last.range().end),
        format!("\n{module}\n{names} = judge_probe({sites})\n"),
    )
}

/// False for code in which a call is not allowed, as it must be a constant, a pattern or a type.
fn may_hold_probes(node: Node) -> bool {
    let has_word =
        |node: Node, words: &[&str]| node.children().any(|it| words.contains(&it.text()));
    match node.kind() {
        "declaration" => !has_word(node, &["static", "const", "constexpr"]),
        "function_definition" => !has_word(node, &["constexpr", "consteval"]),
        "condition_clause" => !(node.parent()).is_some_and(|it| has_word(it, &["constexpr"])),
        "ERROR"
        | "array_declarator"
        | "template_argument_list"
        | "static_assert_declaration"
        | "enumerator"
        | "field_declaration"
        | "string"
        | "case_pattern"
        | "type" => false,
        _ => !is_label_or_directive(node),
    }
}

/// Whether it is the constant after `case` or `#if`.
fn is_label_or_directive(node: Node) -> bool {
    match node.field() {
        "value" => node.parent_kind() == "case_statement",
        "condition" => node.parent_kind().starts_with("preproc_"),
        _ => false,
    }
}

fn has_variable(node: Node) -> bool {
    node.subtree().any(|inner| inner.kind() == "identifier")
}

fn is_arithmetic(node: Node) -> bool {
    let operator = node.child("operator").map(Node::text);
    matches!(operator, Some("+" | "-" | "*" | "+=" | "-=" | "*="))
}

/// Whether the node is the `q` of a call like `q.push(x)`.
fn is_growing_container(node: Node) -> bool {
    let method = node.parent().filter(|member| member.field() == "function");
    let method = method.and_then(|member| member.child("field").or(member.child("attribute")));
    let grows = |name: &str| {
        ["push", "emplace", "insert", "append", "add"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    node.kind() == "identifier"
        && matches!(node.field(), "argument" | "object")
        && method.is_some_and(|method| grows(method.text()))
}

/// Whether the node is the `tail` of a loop's `head < tail`, and is raised outside a `for`'s header.
fn is_tail_of_queue(node: Node) -> bool {
    let Some(comparison) = node.parent().filter(|_| node.field() == "right") else {
        return false;
    };
    let is_name = |node: Node| node.kind() == "identifier";
    let raises_it = |other: Node| {
        let part = |field| other.child(field).map(Node::text);
        other.field() != "update"
            && (part("operator"), part("argument")) == (Some("++"), Some(node.text()))
    };
    let operator = comparison.child("operator").map(Node::text);
    matches!(operator, Some("<" | "<=" | "!="))
        && is_name(node)
        && comparison.child("left").is_some_and(is_name)
        && statement_of_condition(comparison).and_then(Probe::of_condition) == Some(Probe::Loop)
        && (node.ancestors().last()).is_some_and(|root| root.subtree().any(raises_it))
}

/// The statement, or the `?:`, whose condition the node is.
fn statement_of_condition(node: Node) -> Option<Node> {
    let parent = node.parent()?;
    // A statement's parentheses must stay outside the call.
    match parent.kind() {
        "parenthesized_expression" | "condition_clause" if parent.field() == "condition" => {
            let is_declared = matches!(node.kind(), "declaration" | "init_statement");
            parent.parent().filter(|_| !is_declared)
        }
        "for_statement" | "conditional_expression" if node.field() == "condition" => Some(parent),
        _ => None,
    }
}

fn probe_in_c(node: Node) -> Option<Probe> {
    let parent = node.parent()?;
    let condition = statement_of_condition(node);
    let is_index = node.field() == "index" || parent.kind() == "subscript_argument_list";
    let probe = match node.kind() {
        _ if condition.is_some() => Probe::of_condition(condition?)?,
        "binary_expression" | "assignment_expression" if is_arithmetic(node) => Probe::Value,
        "update_expression" => Probe::Value,
        "identifier" | "field_expression" | "subscript_expression" if is_index => Probe::Value,
        _ if node.grammar() == Grammar::Cpp && is_growing_container(node) => Probe::Size,
        _ if is_tail_of_queue(node) => Probe::Tail,
        _ => return None,
    };
    let is_in_function = (node.ancestors()).any(|outer| outer.kind() == "compound_statement");
    (is_in_function && !is_label_or_directive(node)).then_some(probe)
}

fn probe_in_python(node: Node) -> Option<Probe> {
    let is_name = |node: Node| node.kind() == "identifier";
    let is_heap = || {
        let arguments = node.parent().filter(|it| it.kind() == "argument_list");
        let function = arguments.and_then(|it| it.parent()?.child("function"));
        arguments.and_then(|it| it.named_children().next()) == Some(node)
            && function.is_some_and(|function| function.text().ends_with("heappush"))
    };
    Some(match node.kind() {
        _ if node.field() == "condition" => Probe::of_condition(node.parent()?)?,
        // The grammar takes the star of `*a + b` for a part of the sum.
        "binary_operator" if is_arithmetic(node) && !node.text().starts_with('*') => Probe::Value,
        "augmented_assignment" if node.child("left").is_some_and(is_name) => Probe::Assigned,
        "identifier" if node.field() == "subscript" => Probe::Value,
        "identifier" if is_growing_container(node) || is_heap() => Probe::Size,
        _ => return None,
    })
}
