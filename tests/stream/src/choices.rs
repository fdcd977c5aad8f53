//! Choices made from a fuzzer's bytes, or from seeded ones.

use aeadkit_stream::CHUNK_LEN;

/// The bytes that are still unread. After the last come zeros.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    /// A number below `bound`, which is at most 65536.
    pub fn below(&mut self, bound: usize) -> usize {
        let mut byte = || self.0.split_off_first().map_or(0, |&byte| usize::from(byte));
        (if bound > 256 { byte() << 8 | byte() } else { byte() }) % bound
    }

    /// One of `options`.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// An offset in one of the first `count` spans of `span` bytes, most often near an edge.
    pub fn offset(&mut self, count: usize, span: usize) -> usize {
        let (near, anywhere) = (self.below(20), self.below(span));
        self.below(count) * span + self.pick(&[0, near, span - 1 - near, anywhere])
    }

    /// The length of a read, a write or a message.
    pub fn length(&mut self) -> usize {
        let chunks = self.pick(&[1, 1, 3, 5, 18, 70]);
        self.offset(chunks, CHUNK_LEN)
    }
}
