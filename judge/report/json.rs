//! JSON reports. Each is one object that begins with its format's version.

use serde::Serialize;

use super::ci::{Escape, defuse};

pub const FORMAT: u32 = 1;

pub fn document(body: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        format: u32,
        #[serde(flatten)]
        body: T,
    }
    let json = serde_json::to_string_pretty(&Versioned {
        format: FORMAT,
        body,
    })
    .expect("reports hold only text, numbers and lists");
    defuse(&json, Escape::Json).into_owned()
}

#[derive(Serialize)]
pub struct Results<'a, T> {
    pub results: &'a [T],
}
