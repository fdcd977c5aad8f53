//! Choices made from the fuzzer's bytes.

use aeadkit_suite::vectors::Inputs;

/// The bytes that are still unread. After the last come zeros.
pub struct Input<'a>(pub &'a [u8]);

impl Input<'_> {
    pub fn byte(&mut self) -> usize {
        self.0.split_off_first().map_or(0, |&byte| byte.into())
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.byte() % choices.len()]
    }

    /// A length below 2^`bits`. Short ones are the most likely.
    pub fn len(&mut self, bits: usize) -> usize {
        (self.byte() << 8 | self.byte()) % (16 << (self.byte() % (bits - 3)))
    }

    /// Cuts `data` into pieces.
    pub fn pieces<'a>(&mut self, mut data: &'a [u8]) -> Vec<&'a [u8]> {
        let mut pieces: Vec<_> = (0..self.byte() % 24)
            .map(|_| data.split_off(..self.len(12).min(data.len())).expect("in range"))
            .collect();
        pieces.push(data);
        pieces
    }

    /// Puts all that is left at the start of the seeded inputs, so that the fuzzer chooses their
    /// bytes too, while a short input can still stand for a long message.
    pub fn overwrite(&mut self, Inputs { key, nonce, ad, message }: &mut Inputs) {
        let bytes = [key, nonce, message, ad].into_iter().flatten();
        bytes.zip(std::mem::take(&mut self.0)).for_each(|(to, from)| *to = *from);
    }

    /// `wire` with a few bytes changed, removed, inserted or copied, or other bytes altogether.
    pub fn altered(&mut self, wire: &[u8]) -> Vec<u8> {
        let mut wire = wire.to_vec();
        for _ in 0..=self.byte() % 3 {
            // Counted from the end, where the tag and the padding are.
            let start = wire.len().saturating_sub(self.len(13));
            let end = wire.len().min(start + self.len(12));
            match self.byte() % 5 {
                0 => {
                    wire.iter_mut().skip(start).take(1).for_each(|byte| *byte ^= self.byte() as u8)
                }
                1 => drop(wire.drain(start..end)),
                2 => drop(wire.splice(start..start, vec![self.byte() as u8; self.len(8)])),
                3 => wire.copy_within(start..end, self.len(13).min(start)),
                _ => wire = std::mem::take(&mut self.0).to_vec(),
            }
        }
        wire
    }
}
