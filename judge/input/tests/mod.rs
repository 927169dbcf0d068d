//! Tests of the language through its public face.

mod reading;

use crate::input::Description;

fn described(source: &str) -> Description {
    Description::parse(source).unwrap_or_else(|error| panic!("{source}: {error:?}"))
}
