//! What a mode tells the batch driver: which messages it can run together faster than one by one.

use super::{Direction, Job};
use crate::cpu::target::{UNOPTIMISED, WIDE_WORDS};

/// Whether a batch may run in groups, which need large frames. A 16-bit chip has little RAM for those, and
/// on AVR LLVM can miscompile a multiplication in one.
pub const HAS_GROUPS: bool = !UNOPTIMISED && usize::BITS > 16;

/// The most messages in a group. A CPU without wide words has little stack.
pub const MAX_WIDTH: usize = if WIDE_WORDS { 32 } else { 8 };

/// What a mode may know of a batch when it picks its [`Grouping`].
#[derive(Clone, Copy)]
pub struct Outline {
    /// The number of messages.
    pub count: usize,
    /// Whether the call had one key for all of them. If not, some keys may still be the same.
    pub has_one_key: bool,
}

/// Does what `Mode::crypt` does, for a group of jobs whose keys share a back end.
pub type CryptGroup<K> = fn(&mut [Job<'_, K>], Direction);

/// How a mode runs a group of messages together on one back end, and when that pays.
///
/// The driver takes it as a `'static` reference. So it is built in a constant, and a width that the
/// driver cannot hold does not compile.
pub struct Grouping<K> {
    /// Runs a group.
    pub crypt: CryptGroup<K>,
    /// The most bytes of text and associated data that a message of a group may have.
    pub longest: usize,
    pub(crate) longest_ad: usize,
    pub(crate) width: usize,
    fewest: u32,
    /// The argument of [`in_lanes`](Self::in_lanes) times [`SCALE`], or 0.
    fewest_long: u32,
    /// Starting and ending a message takes about as long as this many of its bytes.
    overhead: u32,
}

const SCALE: u64 = 16;

impl<K> Grouping<K> {
    /// Groups of up to `width` messages of any lengths, which pay if there are at least `fewest`.
    pub const fn new(width: usize, fewest: usize, crypt: CryptGroup<K>) -> Self {
        assert!(0 < width && width <= MAX_WIDTH, "a group has from 1 to `MAX_WIDTH` messages");
        Self {
            crypt,
            width,
            longest: usize::MAX,
            longest_ad: usize::MAX,
            fewest: fewest as u32,
            fewest_long: 0,
            overhead: 64,
        }
    }

    /// A message with over `longest` bytes of text and associated data is faster alone.
    pub const fn up_to(self, longest: usize) -> Self {
        Self { longest, ..self }
    }

    /// So is one with over `longest_ad` bytes of associated data.
    pub const fn with_ad_up_to(self, longest_ad: usize) -> Self {
        Self { longest_ad, ..self }
    }

    /// Each message has a lane, and the group lasts as long as its longest. The driver therefore sorts the
    /// messages by length. `fewest` is now the break-even count of empty messages, and `fewest_long` that
    /// of long ones.
    pub const fn in_lanes(self, fewest_long: f32) -> Self {
        assert!(fewest_long >= 1.0);
        Self { fewest_long: (fewest_long * SCALE as f32) as u32, ..self }
    }

    /// For lanes, an empty message alone takes about as long as `bytes` bytes of a long one. The default
    /// is 64. If it is too high, many short messages seem to pay for one long one in their group.
    pub const fn with_overhead(self, bytes: u32) -> Self {
        Self { overhead: bytes, ..self }
    }

    #[inline]
    pub(crate) fn has_lanes(&self) -> bool {
        self.fewest_long != 0
    }

    /// Whether `count` messages of `total` bytes are faster together than alone, if the lanes must run
    /// for `longest` bytes.
    #[inline]
    pub(crate) fn pays(&self, count: usize, total: u64, longest: u64) -> bool {
        if !self.has_lanes() {
            return count >= self.fewest as usize;
        }
        let overhead = u64::from(self.overhead);
        let alone = count as u64 * overhead + total;
        let together =
            u64::from(self.fewest) * overhead + u64::from(self.fewest_long) * longest / SCALE;
        count > 1 && together <= alone
    }
}
