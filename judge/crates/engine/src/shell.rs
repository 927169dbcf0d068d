//! Quotes the commands and arguments that reports show.

/// The words as one line that can be pasted into a shell.
pub fn shell_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |word: &str| match shlex::try_quote(word) {
        Ok(quoted) if quoted == word || word.contains('\'') => quoted.into_owned(),
        // `shlex` would start new quotes at each `^` and `\`, which looks broken.
        _ => format!("'{word}'"),
    };
    Vec::from_iter(words.into_iter().map(|word| quote(word.as_ref()))).join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::shell_words;

    #[test]
    fn a_word_gets_one_pair_of_quotes() {
        assert_eq!(shell_words(["-x", r"n \le 10^5"]), r"-x 'n \le 10^5'");
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]
        #[test]
        fn a_shell_reads_the_words_back(words in prop::collection::vec(r#"[a ^\\'"$#≤]{0,5}"#, 0..4)) {
            prop_assert_eq!(shlex::split(&shell_words(&words)), Some(words));
        }
    }
}
