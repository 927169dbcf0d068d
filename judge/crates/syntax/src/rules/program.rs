//! What a program's files define, import and use.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::File;
use super::layout::{GLOBAL, Layout, Part, Scope, ScopeKind};
use crate::{Grammar, Node};

/// A program's own files, as far as the rules look at them. Parts, scopes, bindings and imports are
/// known by their indices.
pub(super) struct Program<'a> {
    pub grammar: Grammar,
    pub files: &'a [File<'a>],
    pub parts: Vec<Part<'a>>,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding<'a>>,
    /// The bindings of each name in each scope.
    pub in_scope: HashMap<(usize, &'a str), Vec<usize>>,
    /// The methods and fields of each name, in any class.
    pub members: HashMap<&'a str, Vec<usize>>,
    pub imports: Vec<Import<'a>>,
    pub uses: Vec<Use<'a>>,
    /// All the code's tokens but those of imports, each with its part.
    pub tokens: Vec<(usize, Node<'a>)>,
    /// Python's names that are declared `global` or `nonlocal`, each with the scope that says so.
    pub not_local: HashSet<(usize, &'a str)>,
    /// The C++ functions that are declared with default arguments.
    pub declared_with_defaults: HashSet<&'a str>,
    /// The names of the variables, in any scope.
    pub variable_names: HashSet<&'a str>,
    /// The types from which the program's classes inherit.
    pub base_types: HashSet<&'a str>,
    /// The first words of Java's packages, and the files and folders that Python can import, each
    /// with a file that has it.
    pub modules: HashMap<&'a str, Vec<usize>>,
}

/// The definition of a name.
pub(super) struct Binding<'a> {
    pub node: Node<'a>,
    pub kind: BindingKind,
    /// The part in which it stands.
    pub home: usize,
    /// The part that a use of it reaches. A local variable has none.
    pub reaches: Option<usize>,
    /// The bytes in which the name does not have this meaning yet.
    pub hidden: Range<usize>,
    pub written_type: Option<Node<'a>>,
    pub value: Option<Node<'a>>,
    /// Whether it is a variable of a file, or a static one of a class.
    pub is_global: bool,
    /// Whether its language would let it be declared a constant, and it is not.
    pub is_declared_mutable: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BindingKind {
    Variable,
    Function,
    /// A class, another type, or a namespace.
    Type,
    Macro,
    Import(usize),
}

/// A module, a header or a name that a file brings in.
pub(super) struct Import<'a> {
    pub node: Node<'a>,
    pub part: usize,
    /// Never empty. A relative one begins with `.`, and a header's has one element.
    pub path: Vec<&'a str>,
    /// The name that it gets in the file, if it gets one.
    pub binding: Option<usize>,
    /// Whether it brings in all the names of a module.
    pub is_wildcard: bool,
    pub is_header: bool,
}

/// A name where it is used.
pub(super) struct Use<'a> {
    pub node: Node<'a>,
    pub part: usize,
    pub scope: usize,
    /// The names before it, as in `self.items.sort`. An empty one stands for an expression.
    pub qualifiers: Vec<&'a str>,
    /// Whether it follows `->`.
    pub is_through_pointer: bool,
    pub is_called: bool,
    /// How many arguments the call has, if that is plain.
    pub arguments: Option<usize>,
    /// Whether the call's first argument is the name again, as in `self(self, n - 1)`.
    pub passes_itself: bool,
    /// The member that is taken of it, as in `name.member`.
    pub member: Option<&'a str>,
    /// Whether it, or an element of it, is given a new value.
    pub is_changed: bool,
    pub is_in_function: bool,
    pub is_dead: bool,
}

impl<'a> Program<'a> {
    pub(super) fn read(files: &'a [File<'a>]) -> Self {
        let mut program = Self {
            grammar: files.first().map_or(Grammar::C, |file| file.tree.grammar()),
            files,
            parts: Vec::new(),
            scopes: vec![Scope {
                kind: ScopeKind::Global,
                outer: GLOBAL,
                around_blocks: GLOBAL,
            }],
            bindings: Vec::new(),
            in_scope: HashMap::new(),
            members: HashMap::new(),
            imports: Vec::new(),
            uses: Vec::new(),
            tokens: Vec::new(),
            not_local: HashSet::new(),
            declared_with_defaults: HashSet::new(),
            variable_names: HashSet::new(),
            base_types: HashSet::from(["Object"]),
            modules: HashMap::new(),
        };
        for (index, file) in files.iter().enumerate() {
            program.read_file(index, file);
        }
        if matches!(program.grammar, Grammar::Python | Grammar::JavaScript) {
            program.forget_replaced_functions();
        }
        program
    }

    /// A function at the top of a file gives way to a later one of its name, unless it is kept
    /// under another name first.
    fn forget_replaced_functions(&mut self) {
        let (bindings, parts) = (&self.bindings, &self.parts);
        let place = |id: &usize| {
            let (binding, part) = (&bindings[*id], &parts[bindings[*id].reaches?]);
            let is_at_top = part
                .node
                .parent()
                .is_some_and(|outer| outer.parent().is_none());
            (binding.kind == BindingKind::Function && is_at_top).then_some(part.file)
        };
        let values = self.uses.iter().filter(|one| !one.is_called);
        let kept: HashSet<_> = values.map(|one| one.node.text()).collect();
        for ((scope, name), ids) in &mut self.in_scope {
            if *scope == GLOBAL && !kept.contains(name) {
                let last: HashMap<_, _> = ids
                    .iter()
                    .filter_map(|id| Some((place(id)?, *id)))
                    .collect();
                ids.retain(|id| place(id).is_none_or(|file| last[&file] == *id));
            }
        }
    }

    fn read_file(&mut self, index: usize, file: &'a File<'a>) {
        if self.grammar == Grammar::Python {
            for step in file.name.split('/') {
                let module = step.split('.').next().unwrap_or(step);
                self.modules.entry(module).or_default().push(index);
            }
        }
        let layout = Layout::of(index, &file.tree, &mut self.parts, &mut self.scopes);
        let mut tokens = Vec::new();
        let enters = |node: Node| !node.is_comment() && !node.is_import();
        for node in file.tree.root().subtree_where(enters) {
            let context = layout.contexts[node.index()];
            if context.is_left_out || node.is_comment() {
                continue;
            } else if node.is_import() {
                self.add_imports(node, context);
            } else if node.is_leaf() && !node.range().is_empty() {
                tokens.push(node);
            } else if let Some(&(part, scope)) = layout.definitions.get(&node.index()) {
                // The name of an operator or a destructor has several tokens.
                self.define(node, part, scope);
            }
        }
        for (at, token) in tokens.iter().enumerate() {
            let context = layout.contexts[token.index()];
            self.tokens.push((context.part, *token));
            if let Some(&(part, scope)) = layout.definitions.get(&token.index()) {
                self.define(*token, part, scope);
            } else if token.kind().contains("identifier") && !self.declare(*token, context) {
                self.add_use(&tokens, at, context);
            }
        }
    }

    /// The bindings of a name in exactly this scope.
    pub(super) fn bound(&self, scope: usize, name: &'a str) -> &[usize] {
        self.in_scope.get(&(scope, name)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn members_called(&self, name: &str) -> &[usize] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }
}
