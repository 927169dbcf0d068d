//! Java's two rules of naming: a file bears the name of its public class, and a class starts the program.

use cafebabe::constant_pool::ConstantPoolItem;
use cafebabe::{ClassFile, MethodAccessFlags, ParseOptions, parse_class_with_options};
use judge_syntax::{Grammar, parse as parse_source};

/// Of a file's name in bytes, with room for what is added to it.
const LONGEST_NAME: usize = 200;

/// The name that `javac` wants for this source, without its extension.
pub(super) fn public_class(source: &str) -> Option<String> {
    // The class begins long before the end of a file that is too large to parse.
    let start = &source[..source.floor_char_boundary(judge_syntax::MAX_BYTES)];
    let tree = parse_source(start, Grammar::Java).ok()?;
    let name = tree.public_class()?;
    (name.len() <= LONGEST_NAME).then(|| name.to_owned())
}

/// Picks the class to run from compiled `(path, bytes)`. `preferred` are the names of the sources.
pub fn main_class(classes: &[(String, Vec<u8>)], preferred: &[&str]) -> Result<String, String> {
    let mut runnable: Vec<_> = classes
        .iter()
        .filter(|(_, bytes)| has_main_method(bytes))
        .map(|(path, _)| path.trim_end_matches(".class").replace('/', "."))
        .collect();
    let simple = |class: &String| class.rsplit('.').next().unwrap_or_default().to_owned();
    for names in [preferred, &["Main", "MainKt"]] {
        if runnable
            .iter()
            .any(|class| names.contains(&&*simple(class)))
        {
            runnable.retain(|class| names.contains(&&*simple(class)));
        }
    }
    // A class that another one uses has its `main` only for trying it out, and so has a test.
    let is_test = |class: &String| is_test(class);
    let is_used = |class: &String| is_used_by_another(&class.replace('.', "/"), classes);
    for is_helper in [&is_test as &dyn Fn(&String) -> bool, &is_used] {
        if runnable.len() > 1 && !runnable.iter().all(is_helper) {
            runnable.retain(|class| !is_helper(class));
        }
    }
    match &runnable[..] {
        [only] => Ok(only.clone()),
        [] => Err(
            "there is no `main` method: declare `public static void main(String[] args)`".into(),
        ),
        several => Err(format!(
            "several classes have a `main` method ({}): call the one to run `Main`",
            several.join(", ")
        )),
    }
}

/// Whether a class, or the one that it is nested in, is named like a test.
fn is_test(class: &str) -> bool {
    let simple = class.rsplit(['.', '/']).next().unwrap_or_default();
    let outer = simple.split('$').next().unwrap_or_default();
    outer.starts_with("Test")
        || ["Test", "Tests", "Tester"]
            .iter()
            .any(|end| outer.ends_with(end))
}

/// Whether the class with this internal name is referred to by another that is no test.
fn is_used_by_another(name: &str, classes: &[(String, Vec<u8>)]) -> bool {
    let is_outside = |path: &str| {
        !path
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with(['.', '$']))
    };
    let mut others = classes
        .iter()
        .filter(|(path, _)| is_outside(path) && !is_test(path.trim_end_matches(".class")));
    others.any(|(_, bytes)| {
        let Some(class) = parse(bytes) else {
            return false;
        };
        let is_named =
            |constant| matches!(constant, ConstantPoolItem::ClassInfo(used) if used == name);
        class.constantpool_iter().any(is_named)
    })
}

fn parse(bytes: &[u8]) -> Option<ClassFile<'_>> {
    parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(false)).ok()
}

/// Whether these bytes are a class file that the JVM can start.
fn has_main_method(bytes: &[u8]) -> bool {
    /// Java 25, from which `main` need be neither public nor static.
    const RELAXED_VERSION: u16 = 69;
    let Some(class) = parse(bytes) else {
        return false;
    };
    let is_relaxed = class.major_version >= RELAXED_VERSION;
    let public_static = MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC;
    let mut mains = class.methods.iter().filter(|method| {
        method.name == "main" && !method.access_flags.contains(MethodAccessFlags::PRIVATE)
    });
    mains.any(|method| match &*method.descriptor.to_string() {
        "([Ljava/lang/String;)V" => is_relaxed || method.access_flags.contains(public_static),
        "()V" => is_relaxed,
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_the_outermost_public_type_names_the_file() {
        let source = r#"// public class Old
            class Helper { public class Inner { String s = "} public class Text {"; char c = '}'; } }
            public final class 합$1<T> { }"#;
        assert_eq!(public_class(source).as_deref(), Some("합$1"));
        assert_eq!(
            public_class("class Main { public static class A {} }"),
            None
        );
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn junk_has_no_main_method(bytes in proptest::collection::vec(0..24u8, 0..200)) {
            prop_assert!(!has_main_method(&[b"\xca\xfe\xba\xbe\0\0\0\x3d\0", &bytes[..]].concat()));
        }
    }
}
