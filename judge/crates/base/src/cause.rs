//! Why a program failed, as a value that code can branch on.

use serde::{Deserialize, Serialize};

/// The cause of a failure. It is `cause` in JSON reports, so add to these names and rename none.
///
/// Where a runtime's message fits several causes, the one that is declared first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureCause {
    /// The checker or the interactor rejected the output.
    WrongOutput,
    /// It used more CPU time than the limit.
    TimeLimit,
    /// It slept or waited for too long.
    Idle,
    /// It used, or asked for, more memory than the limit.
    MemoryLimit,
    /// It printed more than the limit.
    OutputLimit,
    /// It wrote too much to files, or too many files.
    FileLimit,
    /// It had too many threads.
    ThreadLimit,
    /// The recursion is too deep.
    StackOverflow,
    /// An index lies outside its array.
    IndexOutOfRange,
    /// A number is divided by zero.
    DivisionByZero,
    /// A number grows too large for its type.
    Overflow,
    /// A null pointer, `nil` or `None` is used.
    NullValue,
    /// An element is taken from an empty container.
    EmptyContainer,
    /// A key is not in its dictionary.
    MissingKey,
    /// It reads past the end of the input or of a collection.
    EndOfInput,
    /// A value, such as a word that is read as a number, has the wrong form.
    BadValue,
    /// A name is used that has not been defined.
    UndefinedName,
    /// A value has the wrong type.
    WrongType,
    /// A function ends without returning a value.
    MissingReturn,
    /// Memory is used or freed after its life has ended.
    UseAfterFree,
    /// Any other invalid memory access.
    InvalidMemoryAccess,
    /// An assertion does not hold.
    Assertion,
    /// It tried to start a process, which the sandbox refuses.
    ProcessRefused,
    /// It tried to use the network, which the sandbox refuses.
    NetworkRefused,
    /// It tried to open a file that is not there, or that the sandbox does not show.
    FileRefused,
    /// It exited with a code other than 0.
    ExitCode,
    /// Any other crash.
    Crash,
    /// The compiler rejected it.
    CompileError,
    /// The compiler went over one of its own limits.
    CompilerLimit,
    /// The files cannot be given to a compiler: too large, in a refused language, or without an entry.
    SourceDefect,
}
