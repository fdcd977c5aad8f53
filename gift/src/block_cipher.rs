//! The block ciphers behind `cipher`'s traits.

use crate::primitive::layout::Layout;
use crate::primitive::schedule::Schedule;
use crate::primitive::variant::{Block64, Block128};
use aead::array::AssocArraySize;
use aead::consts::{U8, U16};
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::mode::Io;
use cipher::inout::NotEqualError;
use cipher::{
    Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, InOutBuf, ParBlocks,
    ParBlocksSizeUser,
};

/// How many blocks a mode gives the cipher at once. The `ctr` crate takes any remainder one block at a
/// time, so this is no more than the widest vectors need. Modes keep that many blocks on the stack, so
/// it is small on small CPUs.
type Parallel = <[(); if WIDE_WORDS { 64 } else { 2 }] as AssocArraySize>::Size;

/// GIFT-128 as the 2017 paper writes its blocks, a nibble for each S-box. A bare permutation, with
/// no integrity.
pub struct Gift128(Schedule<Block128>);

/// GIFT-128 on blocks that are already bitsliced, as GIFT-COFB and SUNDAE-GIFT use it. Its bytes
/// differ from [`Gift128`]'s. A bare permutation, with no integrity.
pub struct Gift128b(Schedule<Block128>);

/// GIFT-64. A bare permutation, whose 8-byte blocks start to collide after 32 GiB under one key.
pub struct Gift64(Schedule<Block64>);

/// The "backend" that `cipher`'s traits hand to a mode. It is unrelated to our `Backend`.
struct Keyed<'a, C>(&'a C);

impl<C: BlockSizeUser> BlockSizeUser for Keyed<'_, C> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockSizeUser> ParBlocksSizeUser for Keyed<'_, C> {
    type ParBlocksSize = Parallel;
}

macro_rules! block_ciphers {
    ($($name:ident: $size:ty, $layout:expr;)*) => {$(
        aeadkit_common::impl_keyed!($name, key: U16, new: |key, backend| Self(Schedule::new(key, backend)));

        impl BlockSizeUser for $name {
            type BlockSize = $size;
        }

        block_ciphers!(@direction $name, $size, $layout, false,
            BlockCipherEncrypt::encrypt_with_backend(BlockCipherEncClosure),
            {encrypt_blocks, encrypt_blocks_b2b, encrypt_blocks_inout},
            BlockCipherEncBackend::{encrypt_block, encrypt_par_blocks, encrypt_tail_blocks});
        block_ciphers!(@direction $name, $size, $layout, true,
            BlockCipherDecrypt::decrypt_with_backend(BlockCipherDecClosure),
            {decrypt_blocks, decrypt_blocks_b2b, decrypt_blocks_inout},
            BlockCipherDecBackend::{decrypt_block, decrypt_par_blocks, decrypt_tail_blocks});
    )*};
    (@direction $name:ident, $size:ty, $layout:expr, $inverse:literal,
        $cipher:ident::$with_backend:ident($closure:ident),
        {$in_place:ident, $b2b:ident, $inout:ident},
        $backend:ident::{$one:ident, $many:ident, $tail:ident}) => {
        impl $cipher for $name {
            fn $with_backend(&self, f: impl $closure<BlockSize = $size>) {
                f.call(&Keyed(self));
            }

            // The provided methods would prepare the key again for every `Parallel` blocks.
            fn $inout(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                self.0.apply::<$inverse>($layout, Io::from_blocks(blocks));
            }

            fn $in_place(&self, blocks: &mut [Block<Self>]) {
                self.$inout(blocks.into());
            }

            fn $b2b(&self, input: &[Block<Self>], output: &mut [Block<Self>]) -> Result<(), NotEqualError> {
                InOutBuf::new(input, output).map(|blocks| self.$inout(blocks))
            }
        }

        impl $backend for Keyed<'_, $name> {
            fn $one(&self, block: InOut<'_, '_, Block<Self>>) {
                self.0.0.apply::<$inverse>($layout, block.into_buf().into());
            }

            fn $many(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.$tail(blocks.into_buf());
            }

            fn $tail(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                self.0.$inout(blocks);
            }
        }
    };
}

block_ciphers! {
    Gift128: U16, Layout::Nibbles;
    Gift128b: U16, Layout::Slices;
    Gift64: U8, Layout::Nibbles;
}
