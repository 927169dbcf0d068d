//! One of several parts of a command's work.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Digest;

const MOST: u32 = 10_000;

/// One part of the work, written `2/4`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part it is, from 1.
    pub number: u32,
    /// How many parts there are.
    pub count: u32,
}

impl Shard {
    /// Whether the work with this name falls to this part. That depends on the name alone, so that
    /// adding work moves nothing, and each shard's cache stays warm. Every release must split in
    /// this way.
    pub fn holds(self, name: &str) -> bool {
        let [a, b, c, d, ..] = Digest::of(name.as_bytes()).bytes();
        u32::from_le_bytes([a, b, c, d]) % self.count + 1 == self.number
    }

    /// Whether it is one of a sensible number of parts.
    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.number) && self.count <= MOST
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Self {
                number: number.trim().parse().ok()?,
                count: count.trim().parse().ok()?,
            })
        });
        shard.filter(|shard| shard.is_valid()).ok_or(format!(
            "write K/N, such as 2/4, with K from 1 to N and N at most {MOST}"
        ))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases!())]

        #[test]
        fn each_name_lies_in_one_shard(name in ".*", count in 1..40u32) {
            let shards = (1..=count).map(|number| format!("{number}/{count}").parse::<Shard>().unwrap());
            prop_assert_eq!(shards.filter(|shard| shard.holds(&name)).count(), 1);
        }
    }

    #[test]
    fn only_a_part_of_a_whole_is_a_shard() {
        for text in ["0/4", "5/4", "1/0", "1", "1/", "-1/2", "1/2/3", "1/10001"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
