//! What the catalogue says about a type.

/// A type in the catalogue.
pub trait Listed: 'static {
    /// The row of the table that describes this type.
    const ROW: Row;
}

/// The facts about one type. `table.rs` states those that differ from [`Row::named`].
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its name in tests, benchmarks and tables.
    pub name: &'static str,
    /// What its `AlgorithmName` prints. By default, the name.
    pub algorithm: &'static str,
    /// The stem of its files in `tests/vectors`, if it has any. By default, the name.
    pub vectors: Option<&'static str>,
    /// How far an AEAD can be trusted. Other kinds have none.
    pub standing: Option<Standing>,
    /// A known attack that a ranking must not pass over, in a word or two.
    pub attack: Option<&'static str>,
    /// Which measurements include it. By default, `Counted`.
    pub measured: Measured,
    /// Whether a batch runs its messages side by side, and so is worth measuring.
    pub fills_lanes: bool,
    /// How many messages the instruction counts put in a batch. It must divide their input into
    /// messages of whole blocks. By default, 16, which is also the most.
    pub counted_messages: usize,
    /// For an AES mode, the AES rounds per 16 bytes of a long plaintext, and per 16 bytes of associated
    /// data.
    pub aes_rounds: Option<[f64; 2]>,
    /// How much longer the ciphertext is than the plaintext. By default, `Fixed`.
    pub expansion: Expansion,
    /// The longest message. By default, there is no limit.
    pub max_message: u64,
    /// The most bytes of one message that any back end processes in one loop iteration. The tests try
    /// every length to beyond twice this. By default, 1024.
    pub widest_batch: usize,
    /// A bound on the size of the keyed type. By default, 320 bytes.
    pub max_key_size: usize,
    /// How many of the key's first bytes only encrypt, so that the tag cannot show a change in
    /// them. By default, none.
    pub encryption_only_key: usize,
}

impl Row {
    /// The default facts.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            algorithm: name,
            vectors: Some(name),
            standing: None,
            attack: None,
            measured: Measured::Counted,
            fills_lanes: false,
            counted_messages: 16,
            aes_rounds: None,
            expansion: Expansion::Fixed,
            max_message: u64::MAX,
            widest_batch: 1024,
            max_key_size: 320,
            encryption_only_key: 0,
        }
    }
}

/// The classes of the README's table, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Standardised, or in the CAESAR portfolio.
    Recommended,
    /// Sound if a condition is kept, which its crate's README states.
    Conditional,
    /// Broken, experimental or little analysed.
    Research,
}

impl Standing {
    /// Its heading in the README.
    pub const fn heading(self) -> &'static str {
        match self {
            Self::Recommended => "Recommended",
            Self::Conditional => "Sound with conditions",
            Self::Research => "Research or interoperation only",
        }
    }
}

/// Which measurements a type takes part in. Every type is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measured {
    /// The benchmarks and the ARM instruction counts.
    Counted,
    /// Only the benchmarks, as the counts of another row cover its kernels.
    Timed,
    /// None. The row is only there to test a generic type with unusual parameters.
    Never,
}

/// How much longer an AEAD's output is than its message.
#[derive(Clone, Copy, Debug)]
pub enum Expansion {
    /// By one tag.
    Fixed,
    /// By one tag, and one more after each segment of this many bytes but the last.
    Segments(usize),
    /// By padding of 1 to `block` bytes and then `tag` bytes. `TagSize` is the sum of the two.
    Padded {
        /// The size of a block.
        block: usize,
        /// The size of the tag on the wire.
        tag: usize,
    },
}
