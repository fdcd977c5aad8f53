//! States in registers, going through the same steps.

use crate::form::Form;
use crate::message::Parameters;
use crate::word::Width;
use aeadkit_common::internal::Simd;
use aeadkit_common::internal::scheduler::{Data, Streams};
use aeadkit_common::{array, each};

/// The longest block.
const MAX_BLOCK: usize = 96;
// A window into these tables has the mask of a short block, or the byte that follows it.
static ONES_THEN_ZEROS: [[u8; MAX_BLOCK]; 2] = [[0xff; MAX_BLOCK], [0; MAX_BLOCK]];
static ONE_AMID_ZEROS: [[u8; MAX_BLOCK]; 2] = {
    let mut bytes = [[0; MAX_BLOCK]; 2];
    bytes[1][0] = 0x01;
    bytes
};

/// The end of a padded block.
static LAST_BYTE: [u8; 32] = {
    let mut bytes = [0; 32];
    bytes[31] = 0x80;
    bytes
};

/// What a step is for. It goes into the last word of the state.
#[derive(Clone, Copy)]
pub enum Domain {
    None = 0x00,
    Header = 0x01,
    Payload = 0x02,
    Trailer = 0x04,
    Final = 0x08,
    Branch = 0x10,
    Merge = 0x20,
}

impl Domain {
    /// What the domain adds to the last row.
    #[inline(always)]
    pub fn row<W: Width, F: Form<Word = W>>(self) -> F {
        F::from_words([W::zeroed(), W::zeroed(), W::zeroed(), W::truncate(self as u64)])
    }
}

/// A block for each state of a [`Group`].
pub trait Blocks {
    /// Whether the blocks have an output.
    const WRITABLE: bool;

    fn input(&self, slot: usize, len: usize) -> &[u8];
    fn output(&mut self, slot: usize, len: usize) -> &mut [u8];
}

/// The first `count` blocks of some data. Further slots repeat the last of them.
pub struct Adjacent<'a, D> {
    pub data: &'a mut D,
    pub count: usize,
}

impl<D: Data> Blocks for Adjacent<'_, D> {
    const WRITABLE: bool = D::WRITABLE;

    #[inline(always)]
    fn input(&self, slot: usize, len: usize) -> &[u8] {
        &self.data.input()[..self.count * len][slot.min(self.count - 1) * len..][..len]
    }

    #[inline(always)]
    fn output(&mut self, slot: usize, len: usize) -> &mut [u8] {
        &mut self.data.output()[..self.count * len][slot.min(self.count - 1) * len..][..len]
    }
}

/// The block at `offset` in each message of a batch.
pub struct Scattered<'a, D> {
    pub streams: &'a mut Streams<D>,
    pub offset: usize,
}

impl<D: Data> Blocks for Scattered<'_, D> {
    const WRITABLE: bool = D::WRITABLE;

    #[inline(always)]
    fn input(&self, slot: usize, len: usize) -> &[u8] {
        self.streams.input(slot, self.offset, len)
    }

    #[inline(always)]
    fn output(&mut self, slot: usize, len: usize) -> &mut [u8] {
        self.streams.output(slot, self.offset, len)
    }
}

/// `N` sets of four rows, which have a slot for each of `N * F::STATES` states.
///
/// With fewer states than slots, the last state fills the spare ones. They then compute and store
/// the same bytes as it does.
pub struct Group<F, const N: usize>([[F; 4]; N]);

impl<W: Width, F: Form<Word = W>, const N: usize> Group<F, N> {
    /// The compact build reads and writes scalar rows in subroutines, so no copy is optimised away.
    const IS_COPY_REAL: bool = cfg!(aeadkit_compact) && F::REGISTERS == 0;

    #[inline(always)]
    pub fn load(states: &[W::State]) -> Self {
        let last = states.len() - 1;
        Self(array!(set => Self::gather(
            set,
            #[inline(always)]
            |slot| states[slot.min(last)].as_ref(),
        )))
    }

    #[inline(always)]
    pub fn store(self, states: &mut [W::State]) {
        let last = states.len() - 1;
        each!(set in N => each!(i in 4 => if i < F::STATES {
            let state = states[last.min(set * F::STATES + i)].as_mut();
            Self::extract(self.0[set], i, state);
        }));
    }

    #[inline(always)]
    pub fn add_to_capacity(&mut self, row: F) {
        each!(set in N => self.0[set][3] = self.0[set][3] ^ row);
    }

    /// Adds the domain and permutes.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, domain: F, rounds: u8) {
        self.add_to_capacity(domain);
        F::permute::<S, N>(&mut self.0, rounds);
    }

    /// Takes a whole block into each rate: absorbs it, or encrypts or decrypts it if it is writable.
    #[inline(always)]
    pub fn exchange<B: Blocks>(&mut self, mut blocks: B, decrypt: bool) {
        // Slots may share a block, so all are read before any is written.
        let inputs: [[F; 3]; N] = array!(set => Self::gather(
            set,
            #[inline(always)]
            |slot| blocks.input(slot, W::BLOCK),
        ));
        each!(set in N => {
            let outputs: [F; 3] = array!(row => self.0[set][row] ^ inputs[set][row]);
            let rate = if B::WRITABLE && decrypt { inputs[set] } else { outputs };
            each!(row in 3 => self.0[set][row] = rate[row]);
            each!(i in 4 => if B::WRITABLE && i < F::STATES {
                Self::extract(outputs, i, blocks.output(set * F::STATES + i, W::BLOCK));
            });
        });
    }

    /// The first rows of a set, given the bytes of each slot.
    ///
    /// The optimiser turns the copies here and in `extract` into moves of parts of registers.
    #[inline(always)]
    fn gather<'a, const ROWS: usize>(
        set: usize,
        bytes_of: impl Fn(usize) -> &'a [u8],
    ) -> [F; ROWS] {
        if const { Self::IS_COPY_REAL } {
            return array!(row => F::read(&bytes_of(set)[row * W::ROW..]));
        }
        let mut rows = [[0; 128]; ROWS];
        each!(i in 4 => if i < F::STATES {
            let bytes = bytes_of(set * F::STATES + i);
            each!(row in ROWS => {
                copy_row::<W>(&bytes[row * W::ROW..], &mut rows[row][i * W::ROW..]);
            });
        });
        array!(row => F::read(&rows[row]))
    }

    /// Writes the `index`th state's part of `rows`.
    #[inline(always)]
    fn extract<const ROWS: usize>(rows: [F; ROWS], index: usize, target: &mut [u8]) {
        if const { Self::IS_COPY_REAL } {
            return each!(row in ROWS => rows[row].write(&mut target[row * W::ROW..]));
        }
        each!(row in ROWS => {
            let mut bytes = [0; 128];
            rows[row].write(&mut bytes);
            copy_row::<W>(&bytes[index * W::ROW..], &mut target[row * W::ROW..]);
        });
    }
}

/// At opt-level "s", `copy_from_slice` would stay a call, and keep the rows in memory.
#[inline(always)]
fn copy_row<W: Width>(from: &[u8], to: &mut [u8]) {
    let (from, to) = (&from[..W::ROW], &mut to[..W::ROW]);
    if const { cfg!(aeadkit_compact) } {
        to.copy_from_slice(from);
    } else if const { W::ROW == 16 } {
        to.as_chunks_mut::<16>().0[0] = from.as_chunks().0[0];
    } else {
        to.as_chunks_mut::<32>().0[0] = from.as_chunks().0[0];
    }
}

/// What only a lone state does.
impl<W: Width, F: Form<Word = W>> Group<F, 1> {
    /// The state that goes into the first permutation.
    #[inline(always)]
    pub fn first(parameters: &Parameters<W>, nonce: &[u8]) -> Self {
        let [bits, rounds, lanes] = [W::BITS, parameters.rounds.into(), parameters.lanes.into()];
        let instance = array!(i => W::truncate([bits, rounds, lanes, 4 * bits][i].into()));
        Self([[
            F::read(nonce),
            F::read(&parameters.key),
            F::from_words(W::CONSTANTS[0]),
            F::from_words(W::CONSTANTS[1]) ^ F::from_words(instance),
        ]])
    }

    #[inline(always)]
    pub fn capacity(&self) -> F {
        self.0[0][3]
    }

    /// [`exchange`](Self::exchange) of the next block of `data`: a whole one, or the padded rest.
    #[inline(always)]
    pub fn exchange_any<D: Data>(&mut self, data: &mut D, decrypt: bool) {
        let len = data.input().len().min(W::BLOCK);
        let mask = &ONES_THEN_ZEROS.as_flattened()[MAX_BLOCK - len..];
        let first_byte = &ONE_AMID_ZEROS.as_flattened()[MAX_BLOCK - len..];
        each!(row in 3 => {
            let (at, mut rate) = (row * W::ROW, self.0[0][row]);
            let mut padding = F::read(&first_byte[at..]);
            if row == 2 && len < W::BLOCK {
                padding = padding ^ F::read(&LAST_BYTE[32 - W::ROW..]);
            }
            if at < len {
                let output = rate ^ F::read_part(&data.input()[at..len]);
                if D::WRITABLE {
                    output.write_part(&mut data.output()[at..len]);
                }
                rate = match D::WRITABLE && decrypt {
                    true => rate ^ (output & F::read(&mask[at..])),
                    false => output,
                };
            }
            self.0[0][row] = rate ^ padding;
        });
        data.skip(len);
    }
}
