//! A short, fixed list of calls that should reach every form of every back end. `tests/forms` checks
//! that it does.

use super::Subject;
use crate::ladder;
use crate::random::Split;
use crate::vectors::{Expected, Inputs};

/// The number of messages in each batch, the length of the first, and how much longer each next one is.
const BATCHES: [(usize, usize, usize); 10] = [
    (2, 16, 0),
    (2, 1024, 0),
    (3, 200, 31),
    (4, 20, 3),
    (4, 64, 0),
    (5, 700, 3),
    (8, 256, 0),
    (17, 600, 1),
    (32, 64, 0),
    (35, 0, 7),
];

impl Subject {
    /// Whole messages, batches and pieces give the right bytes on every back end. `AEADKIT_THIN` leaves
    /// out no length and no batch.
    pub fn tour(&self) {
        self.tour_whole_messages();
        if self.has_batches() {
            self.tour_batches();
        }
        self.tour_pieces();
        if self.can.segments.is_some() {
            self.segments();
        }
        if self.can.trailer.is_some() {
            self.trailer();
        }
    }

    fn tour_whole_messages(&self) {
        let longest = (4 * self.row.widest_batch).max(2048);
        let without_ad = ladder(longest).map(|len| (0, len));
        let with_header = ladder(256).map(|len| (13, len));
        let mostly_ad = ladder(longest / 2).map(|ad_len| (ad_len, 3));
        for (ad_len, len) in without_ad.chain(with_header).chain(mostly_ad) {
            let inputs = self.inputs(len as u64, ad_len, len);
            self.check_back_ends(&inputs, &Expected::Bytes((self.model)(&inputs)));
        }
    }

    fn tour_batches(&self) {
        for (count, first_len, step) in BATCHES {
            let ad_len = if step == 0 { 0 } else { 13 };
            let message = |i| self.inputs(i as u64, ad_len, first_len + i * step);
            let batch: Vec<Inputs> = (0..count).map(message).collect();
            let keys: Vec<_> = batch.iter().map(|inputs| &inputs.key[..]).collect();
            let no_flips = vec![None; count];
            self.check_run(&keys[..1], None, &batch, &no_flips);
            self.check_run(&keys, None, &batch, &no_flips);
        }
    }

    fn tour_pieces(&self) {
        for (ad_len, len) in [(0, 20), (150, 6500)] {
            let (inputs, split) = (self.inputs(1, ad_len, len), Split::growing());
            let (wire, pieces) = ((self.model)(&inputs), split.pieces(&inputs.message));
            for with_encryptor in [self.can.pieces, self.can.ad_pieces].into_iter().flatten() {
                self.check_encryptor(with_encryptor, &inputs, &pieces, &wire);
            }
            if self.has_verifier() {
                let (body, tag) = wire.split_at(inputs.message.len());
                for split in [split, Split::in_runs()] {
                    self.check_opened_in_pieces(&inputs, &split.pieces(body), tag);
                }
            }
        }
    }
}
