//! What a solution and an interactor have said to each other.

use std::time::{Duration, Instant};

use judge_sandbox::Side;

/// Together these hold a whole binary search over 64 bits.
const TRANSCRIPT_START: usize = 100;
const TRANSCRIPT_END: usize = 40;
const LONGEST_LINE: usize = 100;

/// The first and the last lines, each with the mark of its speaker.
pub(super) struct Transcript {
    lines: Vec<(char, Vec<u8>)>,
    is_mid_line: bool,
    left_out: u64,
    /// When either side last spoke.
    last_spoken: Instant,
    /// The sum of the silences that the interactor has ended.
    pub(super) reply_time: Duration,
}

impl Transcript {
    pub(super) fn new() -> Self {
        Self {
            lines: Vec::new(),
            is_mid_line: false,
            left_out: 0,
            last_spoken: Instant::now(),
            reply_time: Duration::ZERO,
        }
    }

    pub(super) fn add(&mut self, speaker: Side, bytes: &[u8]) {
        let silence = std::mem::replace(&mut self.last_spoken, Instant::now()).elapsed();
        let mark = match speaker {
            Side::Main => '>',
            Side::Partner => {
                self.reply_time += silence;
                '<'
            }
        };
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            if !self.is_mid_line || self.lines.last().is_none_or(|(last, _)| *last != mark) {
                if self.lines.len() == TRANSCRIPT_START + TRANSCRIPT_END {
                    self.lines.remove(TRANSCRIPT_START);
                    self.left_out += 1;
                }
                self.lines.push((mark, Vec::new()));
            }
            if let Some((_, line)) = self.lines.last_mut() {
                line.extend(piece.iter().take(LONGEST_LINE - line.len()));
            }
            self.is_mid_line = !piece.ends_with(b"\n");
        }
    }

    pub(super) fn text(&self) -> String {
        let line = |(mark, bytes): &(char, Vec<u8>)| {
            format!("{mark} {}", String::from_utf8_lossy(bytes).trim_end())
        };
        let mut lines: Vec<_> = self.lines.iter().map(line).collect();
        if self.left_out > 0 {
            lines.insert(TRANSCRIPT_START, format!("… {} more", self.left_out));
        }
        lines.join("\n")
    }
}
