//! The reports of `cache`: what it holds, by kind.

use std::path::Path;

use judge_base::units::Size;
use judge_engine::cache::Usage;
use serde_json::json;

use super::human::one_line;
use super::json;

pub struct CacheReport<'a> {
    pub folder: &'a Path,
    pub kinds: &'a [Usage],
    pub limit: Size,
}

impl CacheReport<'_> {
    fn bytes(&self) -> u64 {
        self.kinds.iter().map(|usage| usage.bytes).sum()
    }

    pub fn human(&self) -> String {
        let mut lines = vec![one_line(&self.folder.display().to_string())];
        for Usage {
            kind,
            entries,
            bytes,
        } in self.kinds
        {
            lines.push(format!(
                "{:>12} {entries:>7} {:>10}",
                kind.name(),
                Size(*bytes)
            ));
        }
        let (total, limit) = (Size(self.bytes()), self.limit);
        lines.push(format!(
            "{:>12} {:>7} {total:>10} of at most {limit}",
            "total", ""
        ));
        lines.join("\n")
    }

    pub fn json(&self) -> String {
        let kinds = self.kinds.iter().map(|usage| {
            json!({"name": usage.kind.name(), "entries": usage.entries, "bytes": usage.bytes})
        });
        json::document(&json!({
            "folder": self.folder.display().to_string(),
            "bytes": self.bytes(),
            "limit_bytes": self.limit.0,
            "kinds": kinds.collect::<Vec<_>>(),
        }))
    }
}
