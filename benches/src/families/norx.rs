use crate::Entry;
use aeadkit_norx::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::batched::<Norx64_4_1>("Norx64_4_1"),
        Entry::batched::<Norx32_4_1>("Norx32_4_1"),
        Entry::batched::<Norx64_6_1>("Norx64_6_1"),
        Entry::batched::<Norx32_6_1>("Norx32_6_1"),
        Entry::aead::<Norx64_4_4>("Norx64_4_4"),
        Entry::aead::<Norx64_6_4>("Norx64_6_4"),
        Entry::aead::<Norx32_6_4>("Norx32_6_4"),
        Entry::aead::<Norx32_4_4>("Norx32_4_4"),
        Entry::aead::<Norx64_4_2>("Norx64_4_2"),
        Entry::aead::<Norx64_4_0>("Norx64_4_0"),
    ]
}
