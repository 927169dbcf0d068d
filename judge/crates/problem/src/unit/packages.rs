//! Moves a Java submission's classes into the packages where its suite looks for them, as an IDE
//! gives each student a package of their own. No line changes its number.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use judge_syntax::Node;

use super::UnitSuite;
use super::java_syntax::{imported, imports, outermost_classes, package_of, tree};
use crate::language::SourceFile;

/// What the suite imports from these is not the submission's.
const LIBRARIES: [&str; 5] = ["java.", "javax.", "junit.", "org.junit.", "org.hamcrest."];

/// One of the submission's packages. The default package has an empty name.
#[derive(Default)]
struct Package {
    classes: BTreeSet<String>,
    new_name: String,
}

pub(super) fn move_to_suite(files: &mut [SourceFile], suite: &UnitSuite) {
    let mut packages = BTreeMap::<_, Package>::new();
    for file in &*files {
        let package = packages.entry(package_of(&file.text)).or_default();
        package.classes.extend(outermost_classes(&file.text));
    }
    let homes: Vec<_> = suite
        .files
        .iter()
        .map(|file| package_of(&file.text))
        .collect();
    let mut imports: Vec<_> = suite
        .files
        .iter()
        .flat_map(|file| imports(&file.text))
        .collect();
    imports.retain(|name| !LIBRARIES.iter().any(|library| name.starts_with(library)));
    let mut is_misplaced = false;
    for (name, package) in &mut packages {
        let named: Vec<_> = imports
            .iter()
            .filter_map(|import| package.holder_in(import))
            .collect();
        let is_reached = homes.contains(name) || imports.contains(&format!("{name}.*"));
        package.new_name = match named.first() {
            Some(other) if !named.contains(name) => other.clone(),
            None if !is_reached => homes.first().cloned().unwrap_or_default(),
            _ => name.clone(),
        };
        is_misplaced |=
            package.new_name != *name && package.classes.iter().any(|class| suite.uses(class));
    }
    if is_misplaced {
        for file in files {
            file.text = moved(&file.text, &packages);
        }
    }
}

impl Package {
    /// For an import that names one of its classes, the package in which that is looked for.
    fn holder_in(&self, import: &str) -> Option<String> {
        let words: Vec<_> = import.split('.').collect();
        let class = words.iter().position(|word| self.classes.contains(*word))?;
        Some(words[..class].join("."))
    }
}

fn moved(text: &str, packages: &BTreeMap<String, Package>) -> String {
    let Some(tree) = tree(text) else {
        return text.to_owned();
    };
    let declaration = |name: &str| match name {
        "" => String::new(),
        name => format!("package {name}; "),
    };
    let own = tree.package().unwrap_or_default();
    let new_name = packages.get(&own).map_or(&own, |package| &package.new_name);
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    if own.is_empty() {
        edits.push((0..0, declaration(new_name)));
    }
    edits.extend(tree.nodes().filter_map(|node| {
        let replacement = match node.kind() {
            "package_declaration" => declaration(new_name),
            "import_declaration" => moved_import(node, packages)?,
            "scoped_identifier" | "scoped_type_identifier" | "field_access" => {
                moved_name(node.text(), packages)?
            }
            _ => return None,
        };
        let line_ends: String = node.text().matches('\n').collect();
        Some((node.range(), replacement + &line_ends))
    }));
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        // A node comes before those inside it.
        if range.start >= copied {
            result.extend([&text[copied..range.start], &replacement]);
            copied = range.end;
        }
    }
    result + &text[copied..]
}

/// What `package.Class` or `package.*` has become, if the package is the submission's.
fn moved_name(name: &str, packages: &BTreeMap<String, Package>) -> Option<String> {
    let (old, last) = name.rsplit_once('.')?;
    let package = packages.get(old)?;
    (last == "*" || package.classes.contains(last)).then(|| match &*package.new_name {
        "" => last.to_owned(),
        new => format!("{new}.{last}"),
    })
}

fn moved_import(declaration: Node, packages: &BTreeMap<String, Package>) -> Option<String> {
    let name = moved_name(&imported(declaration), packages)?;
    // The default package cannot be imported, and need not be.
    Some(if name.contains('.') {
        format!("import {name};")
    } else {
        String::new()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;
    use crate::unit::{SuiteFile, driver};

    fn moved_for(suite_head: &str, texts: &[&str]) -> Vec<String> {
        let file = SuiteFile {
            name: "StackTest.java".into(),
            text: format!("{suite_head} import org.junit.*; class StackTest {{ Stack stack; }}"),
        };
        let java = Languages::built_in().named("java").unwrap();
        let suite = UnitSuite::new(vec![file], java, None, None).unwrap();
        let mut files: Vec<_> = texts
            .iter()
            .map(|text| driver(String::new(), text))
            .collect();
        move_to_suite(&mut files, &suite);
        files.into_iter().map(|file| file.text).collect()
    }

    #[test]
    fn classes_go_where_the_suite_looks_for_them() {
        let project = [
            "package hw;\nimport hw.parts.*;\nimport hw.parts.Node;\nclass Stack { hw.parts.Node top; }",
            "package hw.parts; public class Node {} // hw.parts.Node",
        ];
        assert_eq!(
            moved_for("", &project),
            [
                "\n\n\nclass Stack { Node top; }",
                " public class Node {} // hw.parts.Node"
            ]
        );
        assert_eq!(
            moved_for("package edu;", &project)[0],
            "package edu; \nimport edu.*;\nimport edu.Node;\nclass Stack { edu.Node top; }"
        );
        assert_eq!(moved_for("package hw;", &project), project);
        assert_eq!(moved_for("import hw.*;", &project), project);
        for head in [
            "package edu;",
            "package t; import edu.Stack;",
            "import static edu.Stack.*;",
        ] {
            assert_eq!(
                moved_for(head, &["class Stack {}"]),
                ["package edu; class Stack {}"]
            );
        }
        assert_eq!(
            moved_for("import java.util.Stack;", &["class Stack {}"]),
            ["class Stack {}"]
        );
    }
}
