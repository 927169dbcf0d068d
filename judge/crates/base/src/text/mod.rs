//! Text as users save it, and as it may be shown to them.

mod decode;
mod natural;
mod normalise;
mod show;
mod toml_file;

pub use decode::{Encoding, EncodingGuesser, decode, is_utf8};
pub use natural::natural_order;
pub use normalise::{
    Repairs, copy_without_cr, normalise, normalise_line_ends, normalise_stream, tidy_blanks,
};
pub use show::{clip, count, last_lines, printable, visible};
pub use toml_file::TomlFile;
