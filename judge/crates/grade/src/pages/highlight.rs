//! Colours source code with one small lexer for all languages.
//!
//! It knows comments, strings, numbers and keywords. A wrong guess costs only a colour: the tokens
//! always add up to the text.

use judge_problem::language::{Grammar, Languages};

/// What a coloured token is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Comment,
    Text,
    Number,
    Keyword,
}

/// A piece of one line, in one colour or in none.
#[derive(Debug, PartialEq)]
pub(crate) struct Token<'a> {
    pub kind: Option<Kind>,
    pub text: &'a str,
}

struct Syntax {
    /// Openers and closers. A line comment is closed by the line feed.
    comments: &'static [(&'static str, &'static str)],
    /// Quotes whose strings may run over several lines.
    long_quotes: &'static [&'static str],
    has_lifetimes: bool,
    keywords: &'static str,
}

const C: Syntax = Syntax {
    comments: &[("//", "\n"), ("/*", "*/")],
    long_quotes: &[],
    has_lifetimes: false,
    keywords: "#define #else #endif #if #ifdef #ifndef #include #pragma auto bool break case catch \
        char class const constexpr continue default delete do double else enum false float for goto \
        if inline int long namespace new nullptr operator private public return short signed sizeof \
        static struct switch template this throw true try typedef typename union unsigned using void \
        while",
};

const PYTHON: Syntax = Syntax {
    comments: &[("#", "\n")],
    long_quotes: &["\"\"\"", "'''"],
    keywords: "False None True and as assert break class continue def del elif else except finally \
        for from global if import in is lambda nonlocal not or pass raise return try while with yield",
    ..C
};

const JAVA: Syntax = Syntax {
    long_quotes: &["\"\"\""],
    keywords: "abstract boolean break byte case catch char class continue default do double else \
        enum extends false final finally float for if implements import instanceof int interface \
        long new null package private protected public record return short static super switch this \
        throw throws true try var void while",
    ..C
};

const JAVASCRIPT: Syntax = Syntax {
    long_quotes: &["`"],
    keywords: "async await break case catch class const continue default delete do else export \
        extends false finally for function if import in instanceof let new null of return switch \
        this throw true try typeof undefined var while yield",
    ..C
};

const RUST: Syntax = Syntax {
    long_quotes: &["\""],
    has_lifetimes: true,
    keywords: "Self as break const continue dyn else enum false fn for if impl in let loop match mod \
        move mut pub ref return self static struct trait true type unsafe use where while",
    ..C
};

const GO: Syntax = Syntax {
    long_quotes: &["`"],
    keywords: "break case chan const continue default defer else false for func go goto if import \
        interface map nil package range return select struct switch true type var",
    ..C
};

/// For a language without a `grammar`.
const UNKNOWN: Syntax = Syntax {
    comments: &[],
    has_lifetimes: true,
    keywords: "",
    ..C
};

impl Kind {
    /// The CSS class that gives its colour.
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Comment => "comment",
            Self::Text => "text",
            Self::Number => "number",
            Self::Keyword => "keyword",
        }
    }
}

/// Splits each line, as `str::lines` counts them, into tokens. `language` is the id of a row.
pub(crate) fn highlight<'a>(source: &'a str, language: &str) -> Vec<Vec<Token<'a>>> {
    let row = Languages::built_in().named(language).ok();
    let syntax = match row.and_then(|row| row.grammar) {
        Some(Grammar::C | Grammar::Cpp) => &C,
        Some(Grammar::Python) => &PYTHON,
        Some(Grammar::Java) => &JAVA,
        Some(Grammar::JavaScript) => &JAVASCRIPT,
        Some(Grammar::Rust) => &RUST,
        Some(Grammar::Go) => &GO,
        None => &UNKNOWN,
    };
    let keywords: Vec<_> = syntax.keywords.split(' ').collect();
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    let mut add = |kind, span: &'a str| {
        for piece in span.split_inclusive('\n') {
            let text = piece.trim_end_matches(['\r', '\n']);
            line.push(Token { kind, text });
            if piece.ends_with('\n') {
                lines.push(std::mem::take(&mut line));
            }
        }
    };
    let (mut plain_from, mut at) = (0, 0);
    while at < source.len() {
        let (kind, length) = syntax.token(&source[at..], &keywords);
        if kind.is_some() {
            add(None, &source[plain_from..at]);
            add(kind, &source[at..at + length]);
            plain_from = at + length;
        }
        at += length;
    }
    add(None, &source[plain_from..]);
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

impl Syntax {
    /// The kind and length of what `rest` starts with.
    fn token(&self, rest: &str, keywords: &[&str]) -> (Option<Kind>, usize) {
        for (opener, closer) in self.comments {
            if let Some(inside) = rest.strip_prefix(opener) {
                let end = inside
                    .find(closer)
                    .map(|at| opener.len() + at + closer.len());
                return (Some(Kind::Comment), end.unwrap_or(rest.len()));
            }
        }
        if let Some(quote) = self
            .long_quotes
            .iter()
            .find(|quote| rest.starts_with(**quote))
        {
            return (Some(Kind::Text), quoted_length(rest, quote, true));
        }
        let mut characters = rest.chars();
        let first = characters.next().unwrap_or_default();
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let word_length = |goes_on: &dyn Fn(char) -> bool| {
            rest.len() - rest[first.len_utf8()..].trim_start_matches(goes_on).len()
        };
        match (first, characters.next(), characters.next()) {
            ('\'', Some(next), after)
                if self.has_lifetimes && next != '\\' && after != Some('\'') =>
            {
                (None, 1)
            }
            ('"' | '\'', ..) => (Some(Kind::Text), quoted_length(rest, &rest[..1], false)),
            // C++ may group digits with `'`.
            ('0'..='9', ..) => (
                Some(Kind::Number),
                word_length(&|next| is_word(next) || next == '\''),
            ),
            _ if is_word(first) || first == '#' => {
                let length = word_length(&is_word);
                let is_keyword = keywords.contains(&&rest[..length]);
                (is_keyword.then_some(Kind::Keyword), length)
            }
            _ => (None, first.len_utf8()),
        }
    }
}

fn quoted_length(rest: &str, quote: &str, is_long: bool) -> usize {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' if !is_long => return at,
            _ if rest[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn marked(source: &str, language: &str) -> String {
        let token = |token: &Token| match token.kind {
            Some(kind) => format!("{}({})", kind.class(), token.text),
            None => token.text.to_owned(),
        };
        let lines = highlight(source, language);
        let lines = lines.iter().map(|line| line.iter().map(token).collect());
        lines.collect::<Vec<String>>().join("\n")
    }

    #[test]
    fn each_language_has_its_own_comments_and_quotes() {
        assert_eq!(
            marked("int x1 = 1'000; /* a\nif */ f(\"\\\"//\");", "cpp"),
            "keyword(int) x1 = number(1'000); comment(/* a)\ncomment(if */) f(text(\"\\\"//\"));"
        );
        assert_eq!(
            marked("if a // 2: '''\n#''' # b", "python"),
            "keyword(if) a // number(2): text(''')\ntext(#''') comment(# b)"
        );
        assert_eq!(marked("&'a b == 'c'", "rust"), "&'a b == text('c')");
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn the_tokens_add_up_to_the_lines(
            source in "([/*#'\"`\\\\ a1합\n]|\r\n|if|''')*",
            language in "cpp|python|java|javascript|rust|go|other",
        ) {
            let lines = highlight(&source, &language);
            let joined = lines.iter().map(|line| line.iter().map(|token| token.text).collect());
            prop_assert_eq!(joined.collect::<Vec<String>>(), source.lines().collect::<Vec<_>>());
        }
    }
}
