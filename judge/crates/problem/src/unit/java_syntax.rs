//! Reads what a Java file declares, imports and mentions.

use std::collections::BTreeSet;

use judge_syntax::{Grammar, Node, Tree, parse};

pub(super) fn tree(text: &str) -> Option<Tree<'_>> {
    parse(text, Grammar::Java).ok()
}

/// What an import declaration names, as in `java.util.*`.
pub(super) fn imported(declaration: Node) -> String {
    let words = declaration.tokens().map(Node::text);
    words
        .filter(|word| !matches!(*word, "import" | "static" | ";"))
        .collect()
}

pub(super) fn imports(text: &str) -> Vec<String> {
    let Some(tree) = tree(text) else {
        return Vec::new();
    };
    let declarations = (tree.root().children()).filter(|node| node.kind() == "import_declaration");
    declarations.map(imported).collect()
}

pub(super) fn outermost_classes(text: &str) -> Vec<String> {
    let classes = tree(text).map(|tree| tree.classes()).unwrap_or_default();
    let outermost = classes.into_iter().filter(|class| class.scopes.is_empty());
    outermost.map(|class| class.name).collect()
}

pub(super) fn identifiers(text: &str) -> BTreeSet<String> {
    let Some(tree) = tree(text) else {
        return BTreeSet::new();
    };
    let words = tree
        .tokens()
        .filter(|token| token.kind().ends_with("identifier"));
    words.map(|word| word.text().to_owned()).collect()
}

pub(super) fn package_of(text: &str) -> String {
    tree(text)
        .and_then(|tree| tree.package())
        .unwrap_or_default()
}
