//! Picks the few inputs that together go furthest beyond the tests.

use std::collections::BTreeMap;

use judge_base::Result;
use judge_engine::NEVER;
use judge_engine::cache::Data;
use rayon::prelude::*;

use super::guide::Guide;
use super::measure::Family;
use super::records::Records;
use super::{Measure, Reach};

/// An input, with each guide's readings on it.
struct Contender {
    input: Data,
    readings: Vec<Vec<u64>>,
}

/// Hands out record holders, each time the one that adds the most to the tests and those before it.
pub(super) struct Choice<'a> {
    guides: &'a [Guide<'a>],
    tested: Vec<Vec<u64>>,
    reached: Vec<Vec<u64>>,
    contenders: Vec<Contender>,
}

impl<'a> Choice<'a> {
    /// Runs every guide on every holder. That also undoes a record of time that was only noise.
    pub(super) fn new(guides: &'a [Guide], records: &[&Records]) -> Result<Self> {
        let mut inputs: Vec<_> = records.iter().flat_map(|it| it.holders()).collect();
        inputs.sort_by_key(|input| (input.length, input.digest.bytes()));
        inputs.dedup_by_key(|input| input.digest);
        let contender = |input: &Data| {
            let observe = |guide: &Guide| guide.observe(input, NEVER).map(|it| it.readings);
            Ok(Contender {
                input: input.clone(),
                readings: guides.iter().map(observe).collect::<Result<_>>()?,
            })
        };
        let contenders = (inputs.into_par_iter().map(contender)).collect::<Result<_>>()?;
        let tested: Vec<_> = records.iter().map(|records| records.tested()).collect();
        Ok(Self {
            guides,
            reached: tested.clone(),
            tested,
            contenders,
        })
    }

    /// The best input that is left, with what it adds, the greatest gain first. `usable` may refuse it.
    pub(super) fn next<T>(
        &mut self,
        usable: impl Fn(&Data) -> Result<Option<T>>,
    ) -> Result<Option<(T, Vec<Reach>)>> {
        loop {
            let worths = self.contenders.iter().map(|it| self.worth(it));
            let worths = worths.enumerate().rev();
            let best = worths.max_by(|(_, one), (_, other)| one.total_cmp(other));
            let Some((best, _)) = best.filter(|(_, worth)| *worth > 0.0) else {
                return Ok(None);
            };
            let best = self.contenders.remove(best);
            let Some(test) = usable(&best.input)? else {
                continue;
            };
            let mut gains: Vec<_> = self.gains(&best).collect();
            gains.sort_by(|one, other| other.gain.total_cmp(&one.gain));
            let reaches = gains.iter().map(|it| Reach {
                file: (self.guides[it.guide].original.own_entry().path.display()).to_string(),
                measure: it.measure.clone(),
                reading: best.readings[it.guide][it.place],
                tested: self.tested[it.guide][it.place],
            });
            let reaches = reaches.collect();
            let readings = best.readings.iter().flatten();
            for (reached, &reading) in self.reached.iter_mut().flatten().zip(readings) {
                *reached = reading.max(*reached);
            }
            return Ok(Some((test, reaches)));
        }
    }

    /// Only the greatest gain in each family of each guide counts, as the others mostly repeat it.
    fn worth(&self, contender: &Contender) -> f64 {
        let mut greatest = BTreeMap::new();
        for it in self.gains(contender) {
            let family = (it.guide, it.measure.family());
            let gain = greatest.entry(family).or_insert(0.0);
            *gain = it.gain.max(*gain);
        }
        greatest.values().sum()
    }

    fn gains(&self, contender: &Contender) -> impl Iterator<Item = Gain<'a>> {
        let mut gains = Vec::new();
        for (guide, readings) in contender.readings.iter().enumerate() {
            for (place, measure) in self.guides[guide].measures.iter().enumerate() {
                gains.extend(measure.as_ref().map(|measure| Gain {
                    guide,
                    place,
                    measure,
                    gain: measure.gain(self.reached[guide][place], readings[place]),
                }));
            }
        }
        // All guides give the same answer, which is to count once.
        let is_repeated = |it: &Gain| it.guide > 0 && it.measure.family() == Family::Answer;
        (gains.into_iter()).filter(move |it| it.gain > 0.0 && !is_repeated(it))
    }
}

/// What an input adds in one measure of one guide.
struct Gain<'a> {
    guide: usize,
    place: usize,
    measure: &'a Measure,
    gain: f64,
}
