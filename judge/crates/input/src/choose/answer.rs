//! Sums up a reference's output, so that outputs can be told apart and ranked without knowing the
//! problem.

/// Small answers each get a class of their own, since thresholds and special cases lie there.
const EXACT_UP_TO: u128 = 12;
/// A longer word is a computed string, not a verdict such as `YES`.
const MAX_VERDICT: usize = 12;

/// A kind of token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TokenClass {
    /// Exact when small, else rounded to its two leading bits.
    Number(i128),
    /// The first bytes of a short word.
    Verdict(u64),
    /// A long word, by the bit length of its length.
    Text(u32),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct AnswerSummary {
    /// The classes of the least and the greatest token. `None` for an empty output.
    pub class: Option<(TokenClass, TokenClass)>,
    /// The greatest and the least number, or without numbers, the length of a word.
    pub highest: Option<i128>,
    pub lowest: Option<i128>,
}

impl AnswerSummary {
    pub(crate) fn of(output: &[u8]) -> Self {
        let mut answer = Self::default();
        let mut longest = None;
        for token in output
            .split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty())
        {
            let class = match number(token) {
                Some(number) => {
                    answer.highest = answer.highest.max(Some(number));
                    answer.lowest = Some(answer.lowest.map_or(number, |lowest| lowest.min(number)));
                    TokenClass::Number(rounded(number))
                }
                None if token.len() <= MAX_VERDICT => TokenClass::Verdict(
                    token
                        .iter()
                        .take(8)
                        .fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
                ),
                None => TokenClass::Text(token.len().ilog2()),
            };
            longest = longest.max(Some(token.len() as i128));
            answer.class = Some(answer.class.map_or((class, class), |(least, most)| {
                (least.min(class), most.max(class))
            }));
        }
        if answer.highest.is_none() {
            // Below every number, so that a verdict such as `NONE` never outranks a real answer.
            answer.highest = longest.map(|length| i128::MIN + length);
        }
        answer
    }

    /// The sign of the least number, or else the word.
    pub(crate) fn outcome(&self) -> Option<TokenClass> {
        self.class.map(|(least, _)| match least {
            TokenClass::Number(number) => TokenClass::Number(number.signum()),
            other => other,
        })
    }
}

pub(crate) fn digest(bytes: &[u8]) -> u64 {
    blake3::hash(bytes)
        .as_bytes()
        .first_chunk()
        .map_or(0, |first| u64::from_le_bytes(*first))
}

/// The whole part of a decimal. A row of digits with a leading zero is not one.
fn number(token: &[u8]) -> Option<i128> {
    let whole = token.split(|&byte| byte == b'.').next()?;
    if whole.len() > 30 || (whole.len() > 1 && whole[0] == b'0') {
        return None;
    }
    std::str::from_utf8(whole).ok()?.parse().ok()
}

fn rounded(number: i128) -> i128 {
    let size = number.unsigned_abs();
    if size <= EXACT_UP_TO {
        return number;
    }
    let dropped = size.ilog2() - 1;
    (size >> dropped << dropped).max(EXACT_UP_TO + 1) as i128 * number.signum()
}
