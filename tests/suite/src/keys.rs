//! What every keyed type promises, whether AEAD, MAC or block cipher.
#![allow(unsafe_code)]

use crate::backends;
use crate::random::Bytes;
use aead::common::AlgorithmName;
use aead::{Key, KeyInit};
use aeadkit_calls::Row;
use aeadkit_calls::traits::FromKey;
use aeadkit_common::{Backend, WithBackend};
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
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
pub fn check_key<K: Named + FromKey>(row: &Row) {
    struct Name<K>(PhantomData<K>);
    impl<K: AlgorithmName> Display for Name<K> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            K::write_alg_name(f)
        }
    }
    let key_type = KeyType {
        name: &Name::<K>(PhantomData),
        size: size_of::<K>(),
        key_len: K::key_size(),
        default_backend: |key| K::new_from_slice(key).expect("the right size").chosen_backend(),
        backend_of_clone: |key, backend| from_key::<K>(key, backend).clone().chosen_backend(),
        debug: |key, backend| format!("{:?}", from_key::<K>(key, backend)),
        storage: |key, backend| storage(from_key::<K>(key, backend)),
    };
    key_type.check(row);
}

/// A keyed type of any kind, so that its checks are compiled once.
struct KeyType<'a> {
    name: &'a dyn Display,
    size: usize,
    key_len: usize,
    default_backend: fn(&[u8]) -> Option<Backend>,
    backend_of_clone: fn(&[u8], Backend) -> Option<Backend>,
    debug: fn(&[u8], Backend) -> String,
    storage: fn(&[u8], Backend) -> Storage,
}

impl KeyType<'_> {
    fn check(&self, &Row { algorithm: name, max_key_size, .. }: &Row) {
        assert_eq!(self.name.to_string(), name);
        assert!(self.size <= max_key_size, "{name} takes {} bytes", self.size);

        let key = |seed| Bytes::new(seed).vec(self.key_len);
        let by_default = (self.default_backend)(&key(7));
        assert_eq!(by_default, by_default.and(Some(Backend::best())));
        for backend in backends() {
            assert_eq!((self.backend_of_clone)(&key(7), backend), by_default.and(Some(backend)));
            assert_eq!((self.debug)(&key(7), backend), format!("{name} {{ .. }}"));
            check_storage(&|seed| (self.storage)(&key(seed), backend));
        }
    }
}

/// Checks that dropping what `make` returns clears the bytes that depend on its seed.
pub fn check_wiped<T>(make: impl Fn(u64) -> T) {
    check_storage(&|seed| storage(make(seed)));
}

fn check_storage(of_seed: &dyn Fn(u64) -> Storage) {
    let [(live, dropped), (other, _)] = [1, 2].map(of_seed);
    // Stray bytes of padding may differ too. Eight in a row are taken for a secret.
    let words = || (0..=live.len() - 8).map(|at| at..at + 8);
    let mut secrets =
        words().filter(|word| word.clone().all(|at| live[at] != other[at])).peekable();
    assert!(secrets.peek().is_some(), "found no secret to wipe");
    for word in secrets {
        assert_eq!(dropped[word.clone()], [0; 8], "bytes {word:?} outlive the drop");
    }
}

/// The bytes of a value before and after it is dropped.
type Storage = (Vec<u8>, Vec<u8>);

fn storage<T>(value: T) -> Storage {
    let mut slot = MaybeUninit::new(value);
    let start = std::hint::black_box(slot.as_mut_ptr());
    // SAFETY: the reads stay within `slot`. The value is initialised, and is not used as a `T` again.
    unsafe {
        let live = bytes_at(start.cast(), size_of::<T>());
        start.drop_in_place();
        (live, bytes_at(start.cast(), size_of::<T>()))
    }
}

/// # Safety
/// The bytes must lie in one allocation.
unsafe fn bytes_at(start: *const u8, len: usize) -> Vec<u8> {
    // SAFETY: the caller's promise. Padding is formally uninitialised, but these volatile reads
    // through an escaped pointer see what an attacker would.
    (0..len).map(|at| unsafe { start.add(at).read_volatile() }).collect()
}
