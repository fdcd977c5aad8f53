use super::mode::{Mode, check_lengths, open_detached, seal_detached};
use crate::SizedMessage;
use crate::internal::{Verdict, release};
use aead::array::ArraySize;
use aead::{Error, Result};

type Messages<'a, M> = [SizedMessage<'a, <M as Mode>::NonceSize, <M as Mode>::TagSize>];

/// Ends one message's decryption.
#[inline]
pub fn conclude<N: ArraySize, T: ArraySize>(
    message: &mut SizedMessage<'_, N, T>,
    verdict: Verdict,
) {
    message.verdict = release(verdict, message.buffer);
}

/// Encrypts the messages one at a time.
pub fn seal_each<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) {
    for message in messages {
        let sealed = seal_detached(
            mode,
            &message.nonce,
            message.associated_data,
            (&mut *message.buffer).into(),
        );
        message.verdict = sealed.map(|tag| message.tag = tag);
    }
}

/// Decrypts the messages one at a time.
pub fn open_each<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) {
    for SizedMessage { nonce, associated_data, buffer, tag, verdict, .. } in messages {
        *verdict = open_detached(mode, nonce, associated_data, (&mut **buffer).into(), tag);
    }
}

/// Gives every message the verdict `start`, and says whether all lengths are within the limits.
fn prepare<M: Mode>(messages: &mut Messages<'_, M>, start: Result<()>) -> bool {
    messages.iter_mut().for_each(|message| message.verdict = start);
    messages.iter().all(|m| check_lengths::<M>(m.associated_data.len(), m.buffer.len()).is_ok())
}

/// `AeadBatch::encrypt_batch`.
pub fn seal_batch<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) -> Result<()> {
    if prepare::<M>(messages, Ok(())) {
        mode.seal_many(messages);
    } else {
        seal_each(mode, messages);
    }
    messages.iter().try_for_each(SizedMessage::verdict)
}

/// `AeadBatch::decrypt_batch`.
pub fn open_batch<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) -> Result<()> {
    if prepare::<M>(messages, Err(Error)) {
        mode.open_many(messages);
    } else {
        open_each(mode, messages);
    }
    messages.iter().try_for_each(SizedMessage::verdict)
}
