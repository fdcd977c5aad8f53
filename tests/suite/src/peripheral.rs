//! A cipher in hardware, as far as the type system can tell.

use crate::vectors::{Expected, Inputs, cases};
use aead::{Aead, Payload};
use aeadkit_calls::Row;
use cipher::tweak::{TweakBlockCipherEncClosure, TweakBlockCipherEncrypt, TweakSizeUser};
use cipher::{
    BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncClosure, BlockCipherEncrypt,
    BlockSizeUser, KeyInit,
};
use std::marker::PhantomData;

/// The cipher `C` with its key loaded. It has no `KeyInit`, `Clone`, `Send`, `Sync` or name.
pub struct Peripheral<C>(C, PhantomData<*mut ()>);

impl<C: KeyInit> Peripheral<C> {
    /// Loads a key of the right size.
    pub fn load(key: &[u8]) -> Self {
        Self(C::new_from_slice(key).expect("a key of the right size"), PhantomData)
    }
}

/// The mode that `over` makes of a peripheral gives the known answers of a named type.
pub fn check_over<C: KeyInit, A: Aead>(named: &Row, over: fn(Peripheral<C>) -> A) {
    let is_short = |(inputs, _): &(Inputs, Expected)| inputs.ad.len() + inputs.message.len() < 9000;
    for (inputs, expected) in cases(named).filter(is_short) {
        let (cipher, aad) = (over(Peripheral::load(&inputs.key)), &inputs.ad[..]);
        let nonce = inputs.nonce[..].try_into().expect("a nonce of the right size");
        let wire = cipher.encrypt(nonce, Payload { msg: &inputs.message, aad }).expect("legal");
        assert!(expected.matches(&wire), "it encrypts {inputs} wrongly");
        let opened = cipher.decrypt(nonce, Payload { msg: &wire, aad });
        assert!(opened.as_ref() == Ok(&inputs.message), "it decrypts {inputs} wrongly");
    }
}

impl<C: BlockSizeUser> BlockSizeUser for Peripheral<C> {
    type BlockSize = C::BlockSize;
}

impl<C: TweakSizeUser> TweakSizeUser for Peripheral<C> {
    type TweakSize = C::TweakSize;
}

impl<C: BlockCipherEncrypt> BlockCipherEncrypt for Peripheral<C> {
    fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = C::BlockSize>) {
        self.0.encrypt_with_backend(f);
    }
}

impl<C: BlockCipherDecrypt> BlockCipherDecrypt for Peripheral<C> {
    fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = C::BlockSize>) {
        self.0.decrypt_with_backend(f);
    }
}

impl<C: TweakBlockCipherEncrypt> TweakBlockCipherEncrypt for Peripheral<C> {
    fn encrypt_with_backend(
        &self,
        f: impl TweakBlockCipherEncClosure<BlockSize = C::BlockSize, TweakSize = C::TweakSize>,
    ) {
        self.0.encrypt_with_backend(f);
    }
}
