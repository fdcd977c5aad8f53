//! Times all the code for one cipher side by side.

use crate::clock::Clock;
use crate::peer::Peer;
use crate::plain::Plain;
use crate::report::{Origin, Row};
use crate::sampling::{self, Effort};
use aeadkit_benches::{Batch, Case, Entry, Work};
use aeadkit_common::Backend;
use anyhow::Result;

/// What stays the same through a study.
pub struct Bench<'a> {
    pub clock: &'a Clock,
    pub effort: Effort,
    pub backends: &'a [Backend],
    pub batches: &'a [Batch],
    pub peers: &'a [Peer],
    /// The cycles for an AES round, at best.
    pub aes_round: Option<f64>,
}

struct Rival<'a> {
    entry: &'a Entry,
    origin: Origin,
    code: Plain,
    case: Case,
}

/// Those of `backends` that make a difference to `entry`.
pub fn backends_of<'a>(entry: &Entry, backends: &'a [Backend]) -> &'a [Backend] {
    if entry.has_backends() { backends } else { &backends[..1] }
}

impl Bench<'_> {
    /// Times `entries`, which have one name, and the peers of that name.
    pub fn measure(&self, entries: &[&Entry], case: &Case) -> Result<Vec<Row>> {
        let (rivals, mut works): (Vec<_>, Vec<_>) = self.rivals(entries, case).into_iter().unzip();
        let timings = sampling::time(self.clock, &mut works, self.effort)?;
        let row = |(Rival { entry, origin, code, case }, cycles): (Rival, sampling::Timing)| {
            let limit =
                entry.aes_rounds(&case).zip(self.aes_round).map(|(rounds, each)| rounds * each);
            let aes_share = limit.map(|limit| limit / cycles.median);
            let (cipher, kind, bytes) = (entry.name, entry.kind, entry.bytes(&case));
            Row { cipher, kind, origin, code, case, bytes, cycles, aes_share, speedup: None }
        };
        let mut rows: Vec<_> = rivals.into_iter().zip(timings).map(row).collect();
        let others = rows.iter().filter(|row| row.origin != Origin::Ours);
        let fastest_other = others.map(Row::median).reduce(f64::min);
        for row in rows.iter_mut().filter(|row| row.origin == Origin::Ours) {
            row.speedup = fastest_other.map(|other| other / row.median());
        }
        Ok(rows)
    }

    fn rivals<'e>(&self, entries: &[&'e Entry], case: &Case) -> Vec<(Rival<'e>, Work)> {
        let mut rivals = Vec::new();
        for &entry in entries {
            let origin = if entry.peer.is_some() { Origin::Crate } else { Origin::Ours };
            for &backend in backends_of(entry, self.backends) {
                for &batch in self.batches {
                    let (code, case) = (Plain::new(&entry.code(backend)), Case { batch, ..*case });
                    let work = entry.prepare(&case, backend);
                    rivals.extend(work.map(|work| (Rival { entry, origin, code, case }, work)));
                }
            }
        }
        let entry = entries[0];
        for peer in self.peers.iter().filter(|peer| peer.cipher == entry.name) {
            let rival =
                Rival { entry, origin: Origin::Library, code: peer.label.clone(), case: *case };
            match peer.library.prepare(case) {
                Ok(work) => rivals.push((rival, work)),
                Err(cause) => {
                    let (label, verb) = (&peer.label, case.direction.name());
                    crate::note(&format!("{label} cannot {verb} {} bytes: {cause}", case.len));
                }
            }
        }
        rivals
    }
}
