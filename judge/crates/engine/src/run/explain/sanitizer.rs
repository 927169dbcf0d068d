//! Retells the reports of AddressSanitizer, UBSan and the C++ library's assertions.

use std::sync::LazyLock;

use judge_base::FailureCause::{self, *};
use judge_base::text::clip;
use judge_problem::language::Source;
use judge_syntax::{Grammar, Node, parse};
use regex_lite::{Captures, Regex};

use super::diagnosis::{Diagnosis, LONGEST_MESSAGE, own_places};
use crate::pattern::pattern;
use crate::redact::is_drivers_code;
use crate::run::abnormal_end::OUT_OF_STACK;

/// What a report holds, its cause, and how to say it. `{array}` is the indexed name in the source
/// line. The first that matches is used. For a `Crash`, the language's row may know a closer cause.
const RETELLINGS: &[(&str, FailureCause, &str)] = &[
    (
        r"index (-?\d+) out of bounds for type '[^\[']*\[(\d+)\]",
        IndexOutOfRange,
        "index $1 is outside {array}, which has $2 elements",
    ),
    (
        r"signed integer overflow: (.*) cannot be represented in type '([^']+)'",
        Overflow,
        "$1 overflows `$2`",
    ),
    (
        r"runtime error: division by zero|AddressSanitizer: FPE",
        DivisionByZero,
        "division by zero",
    ),
    (
        r"runtime error: (?:store to|load of|member \w+ (?:within|on)|reference binding to) null pointer",
        NullValue,
        "a null pointer is used",
    ),
    (
        r"reached the end of a value-returning function",
        MissingReturn,
        "this function ends without returning a value",
    ),
    (
        r"shift exponent (-?\d+) is too large for (\d+)-bit",
        Overflow,
        "a $2-bit number is shifted by $1 places",
    ),
    (
        r"variable length array bound evaluates to non-positive value (\S+)",
        BadValue,
        "an array is declared with the size $1",
    ),
    (r"runtime error: (.*)", Crash, "$1"),
    (
        r"AddressSanitizer: stack-overflow",
        StackOverflow,
        OUT_OF_STACK,
    ),
    (
        r"/(?:stl_)?(\w+)(?:\.h)?:\d+: .*Assertion '__(?:n|pos) <=? (?:this->)?size\(\)'",
        IndexOutOfRange,
        "an index is outside {array}",
    ),
    (
        r"Assertion '!(?:this->)?empty\(\)' failed",
        EmptyContainer,
        "an element is taken from an empty container",
    ),
    (
        r"/include/.*Assertion '(.*)' failed",
        Crash,
        "the standard library is misused: it needs `$1`",
    ),
    (
        r"Assertion [`'](.*)' failed",
        Assertion,
        "the assertion `$1` failed",
    ),
    (
        r"instance of '([^']+)'\n\s*what\(\):\s*(.*)",
        Crash,
        "uncaught exception $1: $2",
    ),
    (
        r"terminate called after throwing an instance of '([^']+)'",
        Crash,
        "uncaught exception of type $1",
    ),
    (
        r"(?s)global-buffer-overflow.*?(?:left of|before) global variable '([^']+)'",
        IndexOutOfRange,
        "an access lies just before the start of `$1`",
    ),
    (
        r"(?s)global-buffer-overflow.*?(?:right of|after) global variable '([^']+)'",
        IndexOutOfRange,
        "an access lies past the end of `$1`",
    ),
    (
        r"(?s)stack-buffer-\w+.*?'(\w+)'[^\n']*<== Memory access",
        IndexOutOfRange,
        "an access lies outside `$1`",
    ),
    (
        r"(?s)heap-buffer-overflow.*?(\d+)-byte region",
        IndexOutOfRange,
        "an access lies outside an allocation of $1 bytes",
    ),
    (
        r"AddressSanitizer: [\w-]*buffer-\w+",
        IndexOutOfRange,
        "an access lies outside {array}",
    ),
    (
        r"AddressSanitizer: heap-use-after-free",
        UseAfterFree,
        "memory is used after it was freed, or after its container grew",
    ),
    (
        r"AddressSanitizer: stack-use-after",
        UseAfterFree,
        "a local variable is used after its scope ended",
    ),
    (
        r"AddressSanitizer: attempting (?:double-)?free",
        UseAfterFree,
        "memory is freed twice, or was never allocated",
    ),
    (
        r"address points to the zero page",
        NullValue,
        "a null pointer is used",
    ),
    (
        r"AddressSanitizer: (?:SEGV|BUS)",
        InvalidMemoryAccess,
        "an invalid memory access, as through a wild index or pointer",
    ),
    (r"AddressSanitizer: ABRT", Crash, "the program aborts"),
    (
        r"AddressSanitizer: ([a-z-]+-[a-z]+)",
        InvalidMemoryAccess,
        "a memory error ($1)",
    ),
];

/// Reads the report of a sanitized run.
pub(super) fn diagnose(source: &Source, report: &str) -> Option<Diagnosis> {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| RETELLINGS.iter().map(|(text, ..)| pattern(text)).collect());
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:\s*#\d+ 0x.* |)(?<file>\S+?):(?<line>\d+)(?::(?<column>\d+))?(?:: runtime error|$)",
        )
    });
    let (found, cause, wording) =
        PATTERNS
            .iter()
            .zip(RETELLINGS)
            .find_map(|(pattern, (_, cause, wording))| {
                Some((pattern.captures(report)?, *cause, wording))
            })?;
    let place = own_places(source, &PLACE, report).next();
    if cause == Assertion && is_drivers_code(source, &found[1]) {
        return Some(Diagnosis::new(cause, cause.in_words().into(), place));
    }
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
    let cause = match cause {
        Crash => source.language.cause_of(&found[0]),
        known => known,
    };
    Some(Diagnosis::new(
        cause,
        clip(&text, 1, LONGEST_MESSAGE),
        place,
    ))
}

fn column(place: &Captures) -> Option<usize> {
    place.name("column")?.as_str().parse().ok()
}

/// What is indexed at `column`, which GCC puts on the closing bracket or on the name. Without a
/// column, the name if the line indexes only one.
fn indexed_name(line: &str, column: Option<usize>) -> Option<&str> {
    let tree = parse(line, Grammar::Cpp).ok()?;
    // Where each begins, where its indexed expression ends, and where its closing bracket is.
    let subscript = |node: Node| {
        let indexed = node.child("argument")?.range();
        Some((indexed.start, indexed.end, node.range().end.checked_sub(1)?))
    };
    let subscripts = tree
        .nodes()
        .filter(|node| node.kind() == "subscript_expression");
    let mut subscripts: Vec<_> = subscripts.filter_map(subscript).collect();
    subscripts.sort_by_key(|(.., close)| *close);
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
        root(subscripts.first()?).filter(|first| {
            subscripts
                .iter()
                .all(|subscript| root(subscript) == Some(first))
        })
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
