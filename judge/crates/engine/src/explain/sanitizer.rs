//! Retells the reports of AddressSanitizer, UBSan and the C++ library's assertions.

use std::sync::LazyLock;

use judge_base::text::clip;
use judge_problem::language::Source;
use regex_lite::{Captures, Regex};

use super::Finding;
use super::trace::own_places;
use crate::trial::OUT_OF_STACK;

/// What a report holds, and how to say it. `{array}` is the indexed name in the source line.
/// The first that matches is used.
const RETELLINGS: &[(&str, &str)] = &[
    (
        r"index (-?\d+) out of bounds for type '[^\[']*\[(\d+)\]",
        "index $1 is outside {array}, which has $2 elements",
    ),
    (
        r"signed integer overflow: (.*) cannot be represented in type '([^']+)'",
        "$1 overflows `$2`",
    ),
    (
        r"runtime error: division by zero|AddressSanitizer: FPE",
        "division by zero",
    ),
    (
        r"runtime error: (?:store to|load of|member \w+ (?:within|on)|reference binding to) null pointer",
        "a null pointer is used",
    ),
    (
        r"reached the end of a value-returning function",
        "this function ends without returning a value",
    ),
    (
        r"shift exponent (-?\d+) is too large for (\d+)-bit",
        "a $2-bit number is shifted by $1 places",
    ),
    (
        r"variable length array bound evaluates to non-positive value (\S+)",
        "an array is declared with the size $1",
    ),
    (r"runtime error: (.*)", "$1"),
    (r"AddressSanitizer: stack-overflow", OUT_OF_STACK),
    (
        r"/(?:stl_)?(\w+)(?:\.h)?:\d+: .*Assertion '__(?:n|pos) <=? (?:this->)?size\(\)'",
        "an index is outside {array}",
    ),
    (
        r"Assertion '!(?:this->)?empty\(\)' failed",
        "an element is taken from an empty container",
    ),
    (
        r"/include/.*Assertion '(.*)' failed",
        "the standard library is misused: it needs `$1`",
    ),
    (r"Assertion [`'](.*)' failed", "the assertion `$1` failed"),
    (
        r"instance of '([^']+)'\n\s*what\(\):\s*(.*)",
        "uncaught exception $1: $2",
    ),
    (
        r"terminate called after throwing an instance of '([^']+)'",
        "uncaught exception of type $1",
    ),
    (
        r"(?s)global-buffer-overflow.*?(?:left of|before) global variable '([^']+)'",
        "an access lies just before the start of `$1`",
    ),
    (
        r"(?s)global-buffer-overflow.*?(?:right of|after) global variable '([^']+)'",
        "an access lies past the end of `$1`",
    ),
    (
        r"(?s)stack-buffer-\w+.*?'(\w+)'[^\n']*<== Memory access",
        "an access lies outside `$1`",
    ),
    (
        r"(?s)heap-buffer-overflow.*?(\d+)-byte region",
        "an access lies outside an allocation of $1 bytes",
    ),
    (
        r"AddressSanitizer: [\w-]*buffer-\w+",
        "an access lies outside {array}",
    ),
    (
        r"AddressSanitizer: heap-use-after-free",
        "memory is used after it was freed, or after its container grew",
    ),
    (
        r"AddressSanitizer: stack-use-after",
        "a local variable is used after its scope ended",
    ),
    (
        r"AddressSanitizer: attempting (?:double-)?free",
        "memory is freed twice, or was never allocated",
    ),
    (r"address points to the zero page", "a null pointer is used"),
    (
        r"AddressSanitizer: (?:SEGV|BUS)",
        "an invalid memory access, as through a wild index or pointer",
    ),
    (r"AddressSanitizer: ABRT", "the program aborts"),
    (r"AddressSanitizer: ([a-z-]+-[a-z]+)", "a memory error ($1)"),
];

pub fn finding(source: &Source, report: &str) -> Option<Finding> {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| RETELLINGS.iter().map(|(it, _)| pattern(it)).collect());
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:\s*#\d+ 0x.* |)(?<file>\S+?):(?<line>\d+)(?::(?<column>\d+))?(?:: runtime error|$)",
        )
    });
    let (found, wording) = PATTERNS
        .iter()
        .zip(RETELLINGS)
        .find_map(|(it, (_, wording))| Some((it.captures(report)?, wording)))?;
    let place = own_places(source, &PLACE, report).next();
    let column = PLACE.captures(report).as_ref().and_then(column);
    let line =
        place.and_then(|(file, line)| file.text.lines().nth((line as usize).checked_sub(1)?));
    let array = line.and_then(|line| indexed_name(line, column));
    let mut text = String::new();
    found.expand(wording, &mut text);
    let text = text.replace(
        "{array}",
        &array.map_or("its array".into(), |name| format!("`{name}`")),
    );
    Some(Finding::new(clip(&text, 1, 300), place))
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

fn column(place: &Captures) -> Option<usize> {
    place.name("column")?.as_str().parse().ok()
}

/// What is indexed at `column`, which GCC puts on the closing bracket or on the name. Without a
/// column, the name if the line indexes only one.
fn indexed_name(line: &str, column: Option<usize>) -> Option<&str> {
    let mut subscripts = Vec::new();
    let mut open = Vec::new();
    // Where the expression that the next bracket would index begins.
    let mut start = None;
    for (at, character) in line.char_indices() {
        match character {
            '[' => open.push((start.take().unwrap_or(at), at)),
            ']' => {
                let (from, bracket) = open.pop()?;
                subscripts.push((from, bracket, at));
                start = Some(from);
            }
            '_' | '.' => start = start.or(Some(at)),
            _ if character.is_alphanumeric() => start = start.or(Some(at)),
            _ => start = None,
        }
    }
    subscripts.retain(|(from, bracket, _)| from < bracket);
    let name = |(from, bracket, _): &(usize, usize, usize)| &line[*from..*bracket];
    let at = column.and_then(|column| column.checked_sub(1));
    let closing = subscripts.iter().find(|(.., close)| Some(*close) == at);
    let holding = || {
        subscripts
            .iter()
            .find(|(from, _, close)| at.is_some_and(|at| (*from..*close).contains(&at)))
    };
    let root = |subscript| name(subscript).split('[').next();
    let only = || {
        root(subscripts.first()?)
            .filter(|first| subscripts.iter().all(|it| root(it) == Some(first)))
    };
    closing.or_else(holding).map(name).or_else(only)
}

#[cfg(test)]
mod tests {
    use super::indexed_name;

    #[test]
    fn the_column_picks_the_array() {
        let line = "if (seen[x][q[i]] && cost[x])";
        assert_eq!(indexed_name(line, Some(11)), Some("seen"));
        assert_eq!(indexed_name(line, Some(16)), Some("q"));
        assert_eq!(indexed_name(line, Some(17)), Some("seen[x]"));
        assert_eq!(indexed_name(line, None), None);
        assert_eq!(indexed_name("sum += v[i][j] * v[j][i];", None), Some("v"));
    }
}
