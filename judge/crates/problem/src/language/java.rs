//! Java's two rules of naming: a file bears the name of its public class, and a class starts the program.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Without comments and literals, in Java and in the languages that write them as it does.
pub fn code_only(source: &str) -> Cow<'_, str> {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#)
            .expect("a valid pattern")
    });
    NOT_CODE.replace_all(source, " ")
}

/// The name that `javac` wants for this source, without its extension.
pub fn public_class(source: &str) -> Option<String> {
    let code = code_only(source);
    let mut depth = 0;
    let outermost: String = code
        .chars()
        .map(|character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            if depth == 0 { character } else { ' ' }
        })
        .collect();
    let is_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    let mut words = outermost
        .split(|it| !is_word(it))
        .filter(|word| !word.is_empty());
    words.find(|word| *word == "public")?;
    words.find(|word| matches!(*word, "class" | "interface" | "enum" | "record"))?;
    words
        .next()
        .filter(|name| name.len() <= 200)
        .map(str::to_owned)
}

/// Picks the class to run from compiled `(path, bytes)`. `preferred` are the names of the sources.
pub fn main_class(classes: &[(String, Vec<u8>)], preferred: &[&str]) -> Result<String, String> {
    let mut runnable: Vec<_> = classes
        .iter()
        .filter(|(_, bytes)| has_main_method(bytes) == Some(true))
        .map(|(path, _)| path.trim_end_matches(".class").replace('/', "."))
        .collect();
    let simple = |class: &String| class.rsplit('.').next().unwrap_or_default().to_owned();
    for names in [preferred, &["Main"]] {
        if runnable
            .iter()
            .any(|class| names.contains(&&*simple(class)))
        {
            runnable.retain(|class| names.contains(&&*simple(class)));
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

struct ClassFile<'a>(&'a [u8]);

impl<'a> ClassFile<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        let bytes = self.take(width)?;
        Some(
            bytes
                .iter()
                .fold(0, |value, byte| value << 8 | usize::from(*byte)),
        )
    }

    /// A field or a method: its flags, and the indices of its name and its type.
    fn member(&mut self) -> Option<[usize; 3]> {
        let member = [self.number(2)?, self.number(2)?, self.number(2)?];
        for _ in 0..self.number(2)? {
            self.take(2)?;
            let length = self.number(4)?;
            self.take(length)?;
        }
        Some(member)
    }
}

/// Follows chapter 4 of the JVM specification. `None` means that this is no class file.
fn has_main_method(bytes: &[u8]) -> Option<bool> {
    const PUBLIC_STATIC: usize = 0x9;
    /// Java 25, from which `main` need be neither public nor static.
    const RELAXED_VERSION: usize = 69;
    let mut file = ClassFile(bytes);
    file.take(6)?;
    let relaxed = file.number(2)? >= RELAXED_VERSION;
    let constants = file.number(2)?;
    let mut texts: Vec<&[u8]> = vec![&[]];
    while texts.len() < constants {
        let tag = file.number(1)?;
        let length = match tag {
            1 => file.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        texts.push(file.take(length)?);
        if matches!(tag, 5 | 6) {
            texts.push(&[]);
        }
    }
    file.take(6)?;
    let interfaces = file.number(2)?;
    file.take(2 * interfaces)?;
    for _ in 0..file.number(2)? {
        file.member()?;
    }
    for _ in 0..file.number(2)? {
        let [flags, name, signature] = file.member()?;
        let starts = match *texts.get(signature)? {
            b"([Ljava/lang/String;)V" => relaxed || flags & PUBLIC_STATIC == PUBLIC_STATIC,
            b"()V" => relaxed,
            _ => false,
        };
        if starts && *texts.get(name)? == b"main" {
            return Some(true);
        }
    }
    Some(false)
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
            prop_assert_ne!(has_main_method(&bytes), Some(true));
        }
    }
}
