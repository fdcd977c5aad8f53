//! What every keyed type promises, whether AEAD, MAC or block cipher.
#![allow(unsafe_code)]

use crate::{backends, random::Stream};
use aead::{Key, KeyInit, common::AlgorithmName};
use aeadkit_catalogue::{Row, traits::FromKey};
use aeadkit_common::{Backend, WithBackend};
use std::fmt::{self, Debug, Display};
use std::{marker::PhantomData, mem::MaybeUninit};
use zeroize::ZeroizeOnDrop;

/// The traits of every keyed type.
pub trait Named:
    KeyInit + Clone + Send + Sync + Debug + AlgorithmName + ZeroizeOnDrop + 'static
{
}
impl<K: KeyInit + Clone + Send + Sync + Debug + AlgorithmName + ZeroizeOnDrop + 'static> Named
    for K
{
}

/// The traits of a keyed type over one of our primitives.
pub trait Keyed: Named + WithBackend {}
impl<K: Named + WithBackend> Keyed for K {}

/// Sets up a key from a slice of the right length.
pub fn keyed<K: WithBackend>(key: &[u8], backend: Backend) -> K {
    K::with_backend(&Key::<K>::try_from(key).expect("a key of the right size"), backend)
}

/// The same for a type of the catalogue.
pub fn from_key<K: FromKey>(key: &[u8], backend: Backend) -> K {
    K::from_key(&Key::<K>::try_from(key).expect("a key of the right size"), backend)
}

/// Checks the type's name, size, choice of back end and wiping.
pub fn check_key<K: Named + FromKey>(&Row { algorithm: name, max_key_size, .. }: &Row) {
    struct Name<K>(PhantomData<K>);
    impl<K: AlgorithmName> Display for Name<K> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            K::write_alg_name(f)
        }
    }
    assert_eq!(Name::<K>(PhantomData).to_string(), name);
    assert!(size_of::<K>() <= max_key_size, "{name} takes {} bytes", size_of::<K>());

    let secret = Stream::new(7).bytes(K::key_size());
    let by_default = K::new_from_slice(&secret).expect("the right size").chosen_backend();
    assert_eq!(by_default, by_default.and(Some(Backend::best())));
    for backend in backends() {
        let key = from_key::<K>(&secret, backend);
        assert_eq!(key.clone().chosen_backend(), by_default.and(Some(backend)));
        assert_eq!(format!("{key:?}"), format!("{name} {{ .. }}"));
        check_wiped(|seed| from_key::<K>(&Stream::new(seed).bytes(K::key_size()), backend));
    }
}

/// Checks that dropping what `make` returns clears the bytes that depend on its seed.
pub fn check_wiped<T>(make: impl Fn(u64) -> T) {
    let [(live, dropped), (other, _)] = [1, 2].map(|seed| storage(make(seed)));
    // Stray bytes of padding may differ too. Eight in a row are taken for a secret.
    let words = || (0..=live.len() - 8).map(|at| at..at + 8);
    let mut secrets =
        words().filter(|word| word.clone().all(|at| live[at] != other[at])).peekable();
    assert!(secrets.peek().is_some(), "found no secret to wipe");
    for word in secrets {
        assert_ne!(live[word.clone()], dropped[word.clone()], "bytes {word:?} outlive the drop");
    }
}

/// The bytes of `value` before and after it is dropped.
fn storage<T>(value: T) -> (Vec<u8>, Vec<u8>) {
    let mut slot = MaybeUninit::new(value);
    let start = std::hint::black_box(slot.as_mut_ptr());
    // SAFETY: the reads stay within `slot`. Padding is formally uninitialised, but these volatile
    // reads through an escaped pointer see what an attacker would.
    let byte = |at: usize| unsafe { start.cast::<u8>().add(at).read_volatile() };
    let read = || (0..size_of::<T>()).map(byte).collect();
    let live = read();
    // SAFETY: the value is initialised, and is not used as a `T` again.
    unsafe { start.drop_in_place() };
    (live, read())
}
