//! Cuts files into parts and scopes.

use std::collections::HashMap;

use crate::outline::{c, defined_name, is_class, is_function};
use crate::{Function, Grammar, Node, Tree};

/// The scope of all files' top levels.
pub(super) const GLOBAL: usize = 0;

/// A piece of a program that is reached or not as a whole. Parts inside it are not included.
pub(super) struct Part<'a> {
    pub kind: PartKind,
    pub file: usize,
    pub name: &'a str,
    pub node: Node<'a>,
    /// The part around it.
    pub outer: Option<usize>,
    /// The class of which it is a method.
    pub class: Option<&'a str>,
    pub signature: Option<Function>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PartKind {
    /// A function with a name. One without belongs to the part around it.
    Function,
    Class,
    Macro,
    /// A declaration or a statement outside all functions.
    Statement,
    /// What runs only if the file is the program, as under `if __name__ == "__main__"`.
    Script,
    /// What lies between a file's other parts, and what does not parse there.
    Rest,
}

pub(super) struct Scope {
    pub kind: ScopeKind,
    pub outer: usize,
    /// The nearest scope, this one included, that is no block.
    pub around_blocks: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScopeKind {
    Global,
    Class,
    Function,
    Block,
}

/// What is around a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub part: usize,
    pub scope: usize,
    pub is_in_function: bool,
    /// It can never run, as after a `return`.
    pub is_dead: bool,
    /// The compiler never sees it, as under `#if 0`.
    pub is_left_out: bool,
    /// Its children so far end in a `return` or the like.
    has_returned: bool,
}

/// Where the nodes of one file lie.
pub(super) struct Layout {
    /// By the index of each node. A function or a block lies in its own part and scope.
    pub contexts: Vec<Context>,
    /// The part that each name defines, and the scope that it is defined in, by the name's index.
    pub definitions: HashMap<usize, (usize, usize)>,
}

impl Layout {
    /// Lays out one file, and adds its parts and scopes to those of the files before it.
    pub(super) fn of<'a>(
        file: usize,
        tree: &'a Tree<'a>,
        parts: &mut Vec<Part<'a>>,
        scopes: &mut Vec<Scope>,
    ) -> Self {
        let signatures = tree.functions().into_iter();
        let mut signatures: HashMap<_, _> = signatures.map(|f| (f.name_range.start, f)).collect();
        let (mut contexts, mut definitions) = (Vec::<Context>::new(), HashMap::new());
        // The parents whose children from here on are under a condition that is always false.
        let mut under_false = Vec::new();
        for node in tree.nodes() {
            let parent = node.parent();
            let outer = parent.map(|parent| contexts[parent.index()]);
            let mut context = outer.unwrap_or_default();
            context.has_returned = false;
            if let Some(parent) = parent {
                under_false.resize(node.index(), false);
                let has_returned = &mut contexts[parent.index()].has_returned;
                *has_returned &= !matches!(node.kind(), "labeled_statement" | "case_statement");
                context.is_dead |= *has_returned;
                *has_returned |= !tree.has_errors() && leaves_block(node);
                if under_false[parent.index()] && node.field() != "alternative" {
                    context.is_dead = true;
                    context.is_left_out |= parent.kind() == "preproc_if";
                }
                under_false[parent.index()] |= node.field() == "condition"
                    && parent.kind() != "do_statement"
                    && is_false(node);
            }
            if let Some(kind) = part_kind(node, context).filter(|_| !context.is_left_out) {
                let name = part_name(node, kind);
                let defines = name.map(|name| (name.index(), (parts.len(), context.scope)));
                definitions.extend(defines);
                let is_member = scopes[context.scope].kind == ScopeKind::Class;
                let class = match kind {
                    PartKind::Function if is_member => Some(class_around(parts, context.part)),
                    PartKind::Function => qualifier(node),
                    _ => None,
                };
                parts.push(Part {
                    kind,
                    file,
                    name: name.map_or("", Node::text),
                    node,
                    outer: outer.map(|outer| outer.part),
                    class,
                    signature: name.and_then(|name| signatures.remove(&name.range().start)),
                });
                context.part = parts.len() - 1;
                // JavaScript may define a function after the `return` that calls it.
                context.is_dead = false;
            }
            if let Some(kind) = scope_kind(node) {
                let (outer, id) = (context.scope, scopes.len());
                let around_blocks = match kind {
                    ScopeKind::Block => scopes[outer].around_blocks,
                    _ => id,
                };
                scopes.push(Scope {
                    kind,
                    outer,
                    around_blocks,
                });
                context.scope = id;
                context.is_in_function |= kind == ScopeKind::Function;
            }
            contexts.push(context);
        }
        Self {
            contexts,
            definitions,
        }
    }
}

fn class_around<'a>(parts: &[Part<'a>], part: usize) -> &'a str {
    let mut around = std::iter::successors(Some(part), |part| parts[*part].outer);
    let class = around.find(|part| parts[*part].kind == PartKind::Class);
    class.map_or("", |class| parts[class].name)
}

/// Whether a condition is plainly false.
pub(super) fn is_false(condition: Node) -> bool {
    let mut tokens = condition.tokens().map(Node::text).skip_while(|t| *t == "(");
    matches!(tokens.next(), Some("0" | "false" | "False")) && tokens.all(|token| token == ")")
}

fn leaves_block(node: Node) -> bool {
    let in_block = matches!(
        node.parent_kind(),
        "block" | "compound_statement" | "statement_block" | "statement_list"
    );
    in_block
        && matches!(
            node.kind(),
            "return_statement" | "raise_statement" | "throw_statement"
        )
}

/// The function of a decorated definition, whose decorators belong to it, or else the node.
fn undecorated(node: Node<'_>) -> Node<'_> {
    match node.kind() {
        "decorated_definition" => node.child("definition").unwrap_or(node),
        _ => node,
    }
}

fn part_kind(node: Node, context: Context) -> Option<PartKind> {
    let Some(parent) = node.parent() else {
        return Some(PartKind::Rest);
    };
    if !node.is_named() || (node.field() == "definition" && parent.kind() == "decorated_definition")
    {
        return None;
    }
    let defined = undecorated(node);
    Some(match node.kind() {
        "preproc_def" | "preproc_function_def" | "macro_definition" => PartKind::Macro,
        _ if is_function(defined) && defined_name(defined).is_some() => PartKind::Function,
        _ if is_class(defined) => PartKind::Class,
        _ if context.is_in_function || !holds_parts(parent) || holds_parts(node) => return None,
        _ if node.is_comment() => return None,
        "ERROR" => PartKind::Rest,
        "if_statement" if asks_whether_main(node) => PartKind::Script,
        _ => PartKind::Statement,
    })
}

fn part_name(node: Node<'_>, kind: PartKind) -> Option<Node<'_>> {
    match kind {
        PartKind::Function | PartKind::Class => {
            let name = defined_name(undecorated(node))?;
            // As in `struct hash<Point>`.
            Some(name.child("name").unwrap_or(name))
        }
        PartKind::Macro => node.child("name"),
        _ => None,
    }
}

/// Whether each of its children is a part of its own.
fn holds_parts(node: Node) -> bool {
    match node.kind() {
        "block" => node.parent_kind() == "class_definition",
        "namespace_definition"
        | "linkage_specification"
        | "mod_item"
        | "declaration_list"
        | "field_declaration_list"
        | "class_body"
        | "enum_body_declarations"
        | "interface_body"
        | "preproc_if"
        | "preproc_ifdef"
        | "preproc_else"
        | "preproc_elif" => true,
        _ => node.parent().is_none(),
    }
}

fn asks_whether_main(statement: Node) -> bool {
    let condition = statement.child("condition").into_iter();
    let words: Vec<_> = condition.flat_map(Node::tokens).map(Node::text).collect();
    let has = |wanted: &[&str]| words.windows(wanted.len()).any(|run| run == wanted);
    let asks = has(&["__name__"]) || has(&["require", ".", "main"]) || has(&["meta", "."]);
    (asks && !has(&["!="]) && !has(&["!=="])) || has(&["!", "module", ".", "parent"])
}

/// The class before the name in a C++ definition such as `int List::size() {}`.
fn qualifier(function: Node<'_>) -> Option<&str> {
    let scopes = c::declarators(function).filter_map(|part| part.child("scope"));
    let nearest = scopes.last()?;
    Some(nearest.child("name").unwrap_or(nearest).text())
}

fn scope_kind(node: Node) -> Option<ScopeKind> {
    Some(match node.kind() {
        _ if !node.is_named() => return None,
        "preproc_def" | "preproc_function_def" | "macro_definition" => ScopeKind::Function,
        _ if is_function(node) => ScopeKind::Function,
        _ if is_class(node) => ScopeKind::Class,
        "list_comprehension"
        | "set_comprehension"
        | "dictionary_comprehension"
        | "generator_expression" => ScopeKind::Block,
        _ if node.grammar() == Grammar::Python => return None,
        "block"
        | "compound_statement"
        | "statement_block"
        | "for_statement"
        | "for_in_statement"
        | "for_range_loop"
        | "enhanced_for_statement"
        | "for_expression"
        | "catch_clause"
        | "match_arm" => ScopeKind::Block,
        _ => return None,
    })
}
