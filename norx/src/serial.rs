//! A whole message of a serial instance, with the state in vector registers from nonce to tag.
//!
//! It takes the steps of `message`, which stores the state between them. That would cost a short
//! message a quarter of its time.

use crate::form::{Form, Work};
use crate::group::{Adjacent, Domain, Group};
use crate::message::Parameters;
use crate::word::Width;
use aeadkit_common::internal::scheduler::Data;
use aeadkit_common::internal::{Io, Simd};

pub struct Whole<'a, W: Width> {
    pub parameters: &'a Parameters<W>,
    pub nonce: &'a [u8],
    pub header: &'a [u8],
    pub io: Io<'a>,
    pub decrypt: bool,
    pub tag: &'a mut [u8],
}

impl<W: Width> Work for Whole<'_, W> {
    type Word = W;
    /// Whether it was done. A state that is not in vectors gains nothing here.
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd, One: Form<Word = W>, Many: Form<Word = W>>(self) -> bool {
        if const { One::REGISTERS > 0 } {
            let Self { parameters, nonce, header, io, decrypt, tag } = self;
            let (key, rounds) = (One::read(&parameters.key), parameters.rounds);
            let mut state = Group::<One, 1>::first(parameters, nonce);
            state.step::<S>(Domain::None.row(), rounds);
            state.add_to_capacity(key);
            take_in::<S, _, _>(&mut state, Domain::Header, header, rounds, false);
            take_in::<S, _, _>(&mut state, Domain::Payload, io, rounds, decrypt);
            state.step::<S>(Domain::Final.row(), rounds);
            state.step::<S>(key, rounds);
            (state.capacity() ^ key).write(tag);
            true
        } else {
            false
        }
    }
}

/// Takes in all of `data`, and the padding unless it is empty.
#[inline(always)]
fn take_in<S: Simd, F: Form, D: Data>(
    state: &mut Group<F, 1>,
    domain: Domain,
    mut data: D,
    rounds: u8,
    decrypt: bool,
) {
    if data.input().is_empty() {
        return;
    }
    state.step::<S>(domain.row(), rounds);
    while data.input().len() >= F::Word::BLOCK {
        state.exchange(Adjacent { data: &mut data, count: 1 }, decrypt);
        data.skip(F::Word::BLOCK);
        state.step::<S>(domain.row(), rounds);
    }
    state.exchange_any(&mut data, decrypt);
}
