//! Implements [`traits`](crate::traits) for each adapter and capability that the table names.
//!
//! They are macros because many of the methods that they call belong to no trait. All are inline,
//! so that a program compiles only those that it uses.
#![allow(unused_macros, reason = "a build of one family needs only some")]

/// Implements key setup for a type, and for a `digest` or a `primitive` its calls too. A row of the
/// table picks the arm by its first word.
macro_rules! adapter {
    (named $type:ty) => {
        impl FromKey for $type {
            #[inline]
            fn from_key(key: &aead::Key<Self>, backend: Backend) -> Self {
                Self::with_backend(key, backend)
            }

            fn chosen_backend(&self) -> Option<Backend> {
                Some(self.backend())
            }
        }
    };
    // A generic mode over a primitive that the caller supplies, and which picks its own back end.
    (foreign $type:ty) => {
        impl FromKey for $type {
            #[inline]
            fn from_key(key: &aead::Key<Self>, _: Backend) -> Self {
                aead::KeyInit::new(key)
            }

            fn chosen_backend(&self) -> Option<Backend> {
                None
            }
        }
    };

    (hash $type:ty) => {
        digest!($type, 0, fixed, |_, _, backend| Self::with_backend(backend));
    };
    (xof $type:ty) => {
        digest!($type, 0, extendable, |_, _, backend| Self::with_backend(backend));
    };
    (cxof $type:ty) => {
        digest!($type, 0, extendable, |_, customization, backend| {
            let xof = Self::customized_with_backend(customization, backend);
            xof.unwrap_or_else(|_| panic!("a long customization"))
        });
    };
    (mac $type:ty) => {
        adapter!(named $type);
        digest!($type, fixed);
    };
    (prf $type:ty) => {
        adapter!(named $type);
        digest!($type, extendable);
    };
    (foreign_mac $type:ty) => {
        adapter!(foreign $type);
        digest!($type, fixed);
    };
    // Its `update` can fail, so it has methods of its own in place of `Mac`.
    (bounded_mac $type:ty) => {
        adapter!(named $type);
        digest!($type, bounded);
    };

    (block_cipher $type:ty) => {
        keyed_primitive!($type, 0, <Self as cipher::BlockSizeUser>::BlockSize::USIZE,
            |cipher, direction, _, bytes| {
                for block in Array::slice_as_chunks_mut(bytes).0 {
                    match direction {
                        Encrypt => cipher::BlockCipherEncrypt::encrypt_block(cipher, block),
                        Decrypt => cipher::BlockCipherDecrypt::decrypt_block(cipher, block),
                    }
                }
            },
            |cipher, direction, _, bytes| {
                let blocks = Array::slice_as_chunks_mut(bytes).0;
                match direction {
                    Encrypt => cipher::BlockCipherEncrypt::encrypt_blocks(cipher, blocks),
                    Decrypt => cipher::BlockCipherDecrypt::decrypt_blocks(cipher, blocks),
                }
            }
        );
    };
    (tweakable $type:ty $(, |$($argument:pat_param),*| $run:block)?) => {
        keyed_primitive!($type, 16, 16,
            |cipher, direction, tweak, bytes| {
                use ::cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
                let tweak = sized(tweak);
                for block in Array::slice_as_chunks_mut(bytes).0 {
                    match direction {
                        Encrypt => cipher.encrypt_block(tweak, block),
                        Decrypt => cipher.decrypt_block(tweak, block),
                    }
                }
            }
            $(, |$($argument),*| $run)?
        );
    };
    (tweakable_in_bulk $type:ty) => {
        adapter!(tweakable $type, |cipher, direction, tweak, bytes| {
            let blocks = Array::slice_as_chunks_mut(bytes).0;
            match direction {
                Encrypt => cipher.encrypt_blocks(sized(tweak), blocks),
                Decrypt => cipher.decrypt_blocks(sized(tweak), blocks),
            }
        });
    };
    (masked $type:ty) => {
        keyed_primitive!($type, 22, 128,
            |cipher, direction, tweak, bytes| {
                let tweak = crate::catalogue::adapters::mem_tweak(sized(tweak));
                for block in bytes.as_chunks_mut().0 {
                    match direction {
                        Encrypt => cipher.encrypt_block(&tweak, block),
                        Decrypt => cipher.decrypt_block(&tweak, block),
                    }
                }
            },
            |cipher, direction, tweak, bytes| {
                let first = crate::catalogue::adapters::mem_tweak(sized(tweak));
                match direction {
                    Encrypt => cipher.encrypt_blocks(&first, bytes.as_chunks_mut().0),
                    Decrypt => cipher.decrypt_blocks(&first, bytes.as_chunks_mut().0),
                }
            }
        );
    };
    (permutation $type:ty) => {
        impl Primitive for $type {
            const KEY_LEN: usize = 0;
            const TWEAK_LEN: usize = 0;
            const BLOCK_LEN: usize = crate::catalogue::adapters::state_len(Self::permute);

            #[inline]
            fn start(_: &[u8], backend: Backend) -> Self {
                Self::with_backend(backend)
            }

            #[inline]
            fn each_block(&self, direction: Direction, _: &[u8], bytes: &mut [u8]) {
                for state in bytes.as_chunks_mut().0 {
                    match direction {
                        Encrypt => self.permute(state),
                        Decrypt => self.invert(state),
                    }
                }
            }
        }
    };
}

macro_rules! digest {
    ($type:ty, $calls:ident) => {
        digest!($type, <Self as aead::KeySizeUser>::KeySize::USIZE, $calls, |key, _, backend| {
            Self::from_key(sized(key), backend)
        });
    };
    ($type:ty, $key_len:expr, $calls:ident, |$key:pat_param, $custom:pat_param, $backend:ident| $start:expr) => {
        impl Digest for $type {
            const KEY_LEN: usize = $key_len;

            #[inline]
            fn start($key: &[u8], $custom: &[u8], $backend: Backend) -> Self {
                $start
            }

            digest_calls!($calls);
        }
    };
}

macro_rules! digest_calls {
    (fixed) => {
        const OUTPUT_LEN: usize = <Self as digest::OutputSizeUser>::OutputSize::USIZE;

        #[inline]
        fn absorb(&mut self, piece: &[u8]) {
            digest::Update::update(self, piece);
        }

        #[inline]
        fn finish(self, output: &mut [u8]) {
            output.copy_from_slice(&digest::FixedOutput::finalize_fixed(self));
        }
    };
    (extendable) => {
        const OUTPUT_LEN: usize = 64;

        #[inline]
        fn absorb(&mut self, piece: &[u8]) {
            digest::Update::update(self, piece);
        }

        #[inline]
        fn finish(self, output: &mut [u8]) {
            digest::ExtendableOutput::finalize_xof_into(self, output);
        }
    };
    (bounded) => {
        const OUTPUT_LEN: usize = <Self as digest::OutputSizeUser>::OutputSize::USIZE;

        #[inline]
        fn absorb(&mut self, piece: &[u8]) {
            self.update(piece).unwrap_or_else(|_| panic!("a long message"));
        }

        #[inline]
        fn finish(self, output: &mut [u8]) {
            output.copy_from_slice(&self.finalize().into_bytes());
        }
    };
}

macro_rules! keyed_primitive {
    ($type:ty, $tweak_len:expr, $block_len:expr,
        |$($each_argument:pat_param),*| $each:block $(, |$($run_argument:pat_param),*| $run:block)?
    ) => {
        adapter!(named $type);

        impl Primitive for $type {
            const KEY_LEN: usize = <Self as aead::KeySizeUser>::KeySize::USIZE;
            const TWEAK_LEN: usize = $tweak_len;
            const BLOCK_LEN: usize = $block_len;

            #[inline]
            fn start(key: &[u8], backend: Backend) -> Self {
                Self::from_key(sized(key), backend)
            }

            #[inline]
            fn each_block(&self, direction: Direction, tweak: &[u8], blocks: &mut [u8]) {
                let ($($each_argument),*) = (self, direction, tweak, blocks);
                $each
            }

            $(
                const HAS_BULK_METHOD: bool = true;

                #[inline]
                fn all_blocks(&self, direction: Direction, tweak: &[u8], blocks: &mut [u8]) {
                    let ($($run_argument),*) = (self, direction, tweak, blocks);
                    $run
                }
            )?
        }
    };
}

/// Implements the trait of a capability. One that already has a public trait falls to the last arm.
macro_rules! capability {
    (ad_pieces $type:ty) => {
        impl AdInPieces for $type {
            #[inline]
            fn encryptor_after(
                &self,
                nonce: &aead::Nonce<Self>,
                pieces: &[&[u8]],
            ) -> Self::Encryptor<'_> {
                let mut begun = self.begin(nonce);
                pieces.iter().for_each(|piece| begun.update(piece));
                begun.finish()
            }
        }
    };
    (segments $type:ty) => {
        impl Segments for $type {
            #[inline]
            fn decrypt_segments(
                &self,
                nonce: &aead::Nonce<Self>,
                ad: &[u8],
                pieces: &mut dyn Iterator<Item = &[u8]>,
                take: &mut dyn FnMut(&[u8]),
            ) -> aead::Result<()> {
                // The decryptor is borrowed, because moving it would leave a copy of its state on the
                // stack.
                let Ok(decryptor) = &mut self.decryptor(nonce, ad) else { return Err(aead::Error) };
                for mut piece in pieces {
                    while let Ok(Some(segment)) = decryptor.next_segment(&mut piece) {
                        take(segment);
                    }
                }
                decryptor.finish().map(take).map_err(|_| aead::Error)
            }
        }
    };
    (trailer $type:ty) => {
        impl Trailer for $type {
            #[inline]
            fn seal_with_trailer(
                &self,
                nonce: &aead::Nonce<Self>,
                body: &mut [u8],
                trailer: &[u8],
            ) -> aead::Result<aead::Tag<Self>> {
                self.encrypt_with_trailer(nonce, &[], body.into(), trailer)
            }

            #[inline]
            fn open_with_trailer(
                &self,
                nonce: &aead::Nonce<Self>,
                body: &mut [u8],
                trailer: &[u8],
                tag: &aead::Tag<Self>,
            ) -> aead::Result<()> {
                self.decrypt_with_trailer(nonce, &[], body.into(), trailer, tag)
            }
        }
    };
    (verify $type:ty) => {
        impl Verify for $type {
            #[inline]
            fn accepts(self, tag: &[u8]) -> bool {
                #[allow(unused_imports, reason = "a bounded MAC has a method of its own")]
                use digest::Mac;
                self.verify_slice(tag).is_ok()
            }
        }
    };
    ($other:ident $type:ty) => {};
}

/// Decodes MEM's tweak as the vectors lay it out: the nonce, four bytes of alpha, one of beta and one
/// of gamma.
#[cfg(feature = "mem")]
#[inline]
pub fn mem_tweak(&[ref nonce @ .., a, b, c, d, beta, gamma]: &[u8; 22]) -> aeadkit_mem::Tweak {
    let tweak =
        aeadkit_mem::Tweak::new(nonce, u32::from_be_bytes([a, b, c, d]).into(), beta, gamma);
    tweak.unwrap_or_else(|_| panic!("a large beta or gamma"))
}

/// Infers the size of a permutation's state from the signature of its `permute`.
#[allow(dead_code, reason = "a build of one family may have no permutation")]
pub const fn state_len<P, const N: usize>(_: fn(&P, &mut [u8; N])) -> usize {
    N
}
