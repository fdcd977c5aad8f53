//! One thing to time, and the memory that it runs on.

use clap::ValueEnum;

/// One call, ready to be repeated.
pub type Work = Box<dyn FnMut()>;

/// Which way the data goes. Hashes and MACs count as encrypting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Direction {
    /// From plaintext to ciphertext.
    Encrypt,
    /// From ciphertext to plaintext, with the tag checked.
    Decrypt,
}

impl Direction {
    /// The word for it on the command line.
    pub fn name(self) -> &'static str {
        ["encrypt", "decrypt"][self as usize]
    }
}

/// How many messages one call takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Batch {
    /// One message.
    One,
    /// 32 messages of the given length.
    Equal,
    /// As many bytes as `equal`, in messages of 40 to 1500 bytes.
    Mixed,
    /// 32 packets of 64 bytes.
    #[value(skip)]
    Short,
    /// 36 packets of 40, 576 and 1500 bytes, as 7 to 4 to 1, with headers of 12.
    #[value(skip)]
    Internet,
    /// 32 packets of 64 bytes, each under another of 1024 keys.
    #[value(skip)]
    Keys,
    /// 32 packets of 1 to 64 bytes, with headers of 13.
    #[value(skip)]
    RaggedShort,
    /// 32 packets of 65 to 256 bytes, with headers of 13.
    #[value(skip)]
    RaggedMedium,
    /// 32 packets of 257 to 1500 bytes, with headers of 13.
    #[value(skip)]
    RaggedLong,
}

/// Each ragged burst, with the least and the greatest length that a packet may have.
const RAGGED: [(Batch, usize, usize); 3] =
    [(Batch::RaggedShort, 1, 64), (Batch::RaggedMedium, 65, 256), (Batch::RaggedLong, 257, 1500)];

/// The lengths in each ragged burst. The seed is fixed, so that every machine times the same packets.
fn ragged_lengths() -> [(Batch, [usize; 32]); 3] {
    let mut state = 1u64;
    RAGGED.map(|(batch, least, most)| {
        let draw = |_| {
            // Knuth's 64-bit linear congruential generator, whose low bits are weak.
            state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
            least + (state >> 33) as usize % (most + 1 - least)
        };
        (batch, std::array::from_fn(draw))
    })
}

impl Batch {
    /// The word for it on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::One => "one",
            Self::Equal => "equal",
            Self::Mixed => "mixed",
            Self::Short => "short",
            Self::Internet => "internet",
            Self::Keys => "keys",
            Self::RaggedShort => "ragged-1-64",
            Self::RaggedMedium => "ragged-65-256",
            Self::RaggedLong => "ragged-257-1500",
        }
    }

    /// Whether it is a burst of packets, which a cipher without batches takes in a loop.
    pub fn is_packets(self) -> bool {
        !matches!(self, Self::One | Self::Equal | Self::Mixed)
    }

    /// How many keys take turns.
    pub fn keys(self) -> usize {
        if self == Self::Keys { 1024 } else { 1 }
    }
}

/// The shape of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// The message's length.
    pub len: usize,
    /// The associated data's length.
    pub ad_len: usize,
    /// Which way the data goes.
    pub direction: Direction,
    /// Whether each call also sets up and drops the key.
    pub key_setup: bool,
    /// How many messages there are.
    pub batch: Batch,
    /// How far past the start of a cache line the input and the output lie.
    pub offset: usize,
}

impl Case {
    /// Encrypting one aligned message, with no associated data and no key setup.
    pub fn plain(len: usize) -> Self {
        let (direction, batch) = (Direction::Encrypt, Batch::One);
        Self { len, ad_len: 0, direction, key_setup: false, batch, offset: 0 }
    }

    /// Each burst of packets. Its `len` is their mean length.
    pub fn packets(direction: Direction) -> Vec<Self> {
        let fixed = [(Batch::Short, 64, 0), (Batch::Internet, 340, 12), (Batch::Keys, 64, 0)];
        let ragged = ragged_lengths()
            .map(|(batch, lengths)| (batch, lengths.iter().sum::<usize>() / lengths.len(), 13));
        let case = |(batch, len, ad_len)| Self { batch, ad_len, direction, ..Self::plain(len) };
        fixed.into_iter().chain(ragged).map(case).collect()
    }

    /// The length of each message.
    pub fn lengths(&self) -> Vec<usize> {
        let (mut lengths, mut left) = (Vec::new(), 32 * self.len);
        match self.batch {
            Batch::One => lengths.push(self.len),
            Batch::Equal | Batch::Short | Batch::Keys => lengths.resize(32, self.len),
            Batch::Internet => {
                lengths = [40, 576, 40, 40, 576, 40, 1500, 40, 576, 40, 40, 576].repeat(3);
            }
            Batch::RaggedShort | Batch::RaggedMedium | Batch::RaggedLong => {
                let burst = ragged_lengths().into_iter().find(|(batch, _)| *batch == self.batch);
                lengths.extend(burst.expect("each has a range").1);
            }
            Batch::Mixed => {
                while left > 0 {
                    // A step near the golden ratio of the range scatters the lengths evenly.
                    let len = left.min(40 + (lengths.len() + 1) * 904 % 1461);
                    lengths.push(len);
                    left -= len;
                }
            }
        }
        lengths
    }

    /// The bytes of message and associated data in one call.
    pub fn bytes(&self) -> usize {
        self.lengths().iter().map(|len| len + self.ad_len).sum()
    }
}

/// `len` bytes with a prime period.
pub fn filler(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

/// An input and an output, at a fixed place in a page and half a page apart, so that runs are repeatable.
pub struct Buffers {
    memory: Vec<u8>,
    input: std::ops::Range<usize>,
    output: std::ops::Range<usize>,
}

impl Buffers {
    /// A copy of `input`, and an output of `output_len` bytes, both `offset` bytes into a cache line.
    pub fn new(input: &[u8], output_len: usize, offset: usize) -> Self {
        let gap = input.len().next_multiple_of(4096) + 2048;
        let mut memory = vec![0; 4096 + offset + gap + output_len];
        let start = memory.as_ptr().addr().wrapping_neg() % 4096 + offset;
        memory[start..][..input.len()].copy_from_slice(input);
        Self {
            memory,
            input: start..start + input.len(),
            output: start + gap..start + gap + output_len,
        }
    }

    /// The input and the output, for code that wants to write to both.
    pub fn split_mut(&mut self) -> (&mut [u8], &mut [u8]) {
        let (front, back) = self.memory.split_at_mut(self.output.start);
        std::hint::black_box((&mut front[self.input.clone()], &mut back[..self.output.len()]))
    }

    /// The input and the output.
    pub fn split(&mut self) -> (&[u8], &mut [u8]) {
        let (input, output) = self.split_mut();
        (input, output)
    }
}
