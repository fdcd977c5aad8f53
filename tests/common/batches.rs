//! The batch driver, seen through toy modes that report how their messages were grouped.

use aead::array::Array;
use aead::consts::{U0, U2};
use aeadkit_common::batch::{Streams, under_own_keys};
use aeadkit_common::cpu::HasBackend;
use aeadkit_common::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::mode::{Direction, Grouping, Io, Job, MAX_WIDTH, Mode, Outline};
use aeadkit_common::{Backend, Message};
use aeadkit_suite::memory::{Place, Placed};
use aeadkit_suite::random::sample;

struct Key(u8);

impl aead::AeadCore for Key {
    type NonceSize = U0;
    type TagSize = U2;
    const TAG_POSITION: aead::TagPosition = aead::TagPosition::Postfix;
}

impl HasBackend for Key {
    fn backend(&self) -> Backend {
        Backend::best()
    }
}

/// It adds the key to each byte. The tag is the size of the message's group, and the key.
struct Toy<const POOLED: bool>;

fn crypt(jobs: &mut [Job<'_, Key>], _: Direction) {
    let size = jobs.len() as u8;
    for job in jobs {
        job.io.output().iter_mut().for_each(|byte| *byte ^= job.key.0);
        job.tag[..2].copy_from_slice(&[size, job.key.0]);
    }
}

impl<const POOLED: bool> Mode for Toy<POOLED> {
    type Key = Key;
    const MAX_MESSAGE: u64 = 5000;
    const MAX_ASSOCIATED_DATA: u64 = 900;

    fn crypt(job: &mut Job<'_, Key>, direction: Direction) {
        crypt(std::slice::from_mut(job), direction);
    }

    /// Four lanes take as long as two and a half long messages, or three empty ones.
    fn grouping<'k>(_: Backend, _: Outline) -> Option<&'k Grouping<Key>> {
        Some(
            &const {
                if POOLED {
                    Grouping::new(MAX_WIDTH, 3, crypt).up_to(1000)
                } else {
                    Grouping::new(4, 3, crypt).in_lanes(2.5)
                }
            },
        )
    }
}

/// The size of each message's group, or 0 if it is refused. Each has its associated data and its text.
fn groups<const POOLED: bool>(lengths: &[(usize, usize)]) -> Vec<u8> {
    let keys: Vec<_> = (0..lengths.len()).map(|i| Key(i as u8 | 1)).collect();
    let mut buffers: Vec<_> = lengths.iter().map(|&(_, len)| vec![0; len]).collect();
    let messages = lengths
        .iter()
        .zip(&mut buffers)
        .map(|(&(ad_len, _), buffer)| Message::new(Array([]), &[0; 1000][..ad_len], buffer));
    let mut batch: Vec<_> = keys.iter().zip(messages).collect();
    let outcome = under_own_keys::<Toy<POOLED>, _>(&mut batch, |key| key, Encrypt);
    assert_eq!(outcome.is_ok(), batch.iter().all(|(_, message)| message.verdict().is_ok()));
    for (key, message) in &batch {
        let added = if message.verdict().is_ok() { key.0 } else { 0 };
        assert!(message.tag[1] == added && message.buffer.iter().all(|&byte| byte == added));
    }
    batch.iter().map(|(_, message)| message.tag[0]).collect()
}

fn texts<const N: usize>(lengths: [usize; N]) -> [(usize, usize); N] {
    lengths.map(|len| (0, len))
}

#[test]
#[should_panic = "from 1 to `MAX_WIDTH` messages"]
fn a_group_cannot_be_wider_than_the_driver() {
    Grouping::new(MAX_WIDTH + 1, 2, crypt);
}

#[test]
fn lanes_are_used_only_where_they_are_faster() {
    assert_eq!(groups::<false>(&texts([64, 64])), [1, 1]);
    assert_eq!(groups::<false>(&texts([64, 64, 64])), [3, 3, 3]);
    assert_eq!(groups::<false>(&texts([9, 4000, 9, 9])), [3, 1, 3, 3]);
    assert_eq!(groups::<false>(&texts([9, 900, 9, 900, 9, 900, 9, 900])), [4; 8]);
    // Equal in their sums, but the lanes would take the longest of each string.
    assert_eq!(groups::<false>(&[(800, 0), (0, 800), (800, 0), (0, 800)]), [1; 4]);
}

#[test]
fn the_longest_messages_fill_the_lanes_first() {
    assert_eq!(groups::<false>(&texts([62, 64, 63, 64, 64])), [1, 4, 4, 4, 4]);
    assert_eq!(groups::<false>(&texts([64; 5])), [4, 4, 4, 4, 1]);
    assert_eq!(groups::<false>(&texts([20, 64, 63, 64, 64])), [1, 4, 4, 4, 4]);
    assert_eq!(groups::<false>(&texts([5000, 5001, 5000, 5000])), [3, 0, 3, 3]);
}

#[test]
fn a_pool_takes_the_short_messages_if_there_are_enough() {
    assert_eq!(groups::<true>(&texts([64, 64])), [1, 1]);
    assert_eq!(groups::<true>(&texts([64, 1001, 0, 1000])), [3, 1, 3, 3]);
    assert_eq!(groups::<true>(&[(0, 64), (501, 500), (0, 64)]), [1, 1, 1]);
}

#[test]
fn an_oversized_message_fails_alone() {
    let lengths = [(0, 800), (901, 0), (0, 800), (0, 5001), (0, 800)];
    assert_eq!(groups::<true>(&lengths), [3, 0, 3, 0, 3]);
    let refused = groups::<false>(&lengths).into_iter().map(|size| size == 0);
    assert!(refused.eq([false, true, false, true, false]));
}

#[test]
fn a_message_keeps_nothing_from_its_last_batch() {
    let (key, mut short, mut long) = (Key(5), [[0; 8]; 5], [0; 2000]);
    let message = |buffer| Message::new(Array([]), &[], buffer);
    let mut batch = short.each_mut().map(|buffer| (&key, message(buffer)));
    assert!(under_own_keys::<Toy<true>, _>(&mut batch, |key| key, Encrypt).is_ok());

    (batch[1].1.buffer, batch[2].1.associated_data) = (&mut long, &[0; 901]);
    assert!(under_own_keys::<Toy<true>, _>(&mut batch, |key| key, Encrypt).is_err());
    let groups = batch.map(|(_, message)| message.verdict().ok().map(|()| message.tag[0]));
    assert_eq!(groups, [Some(3), Some(1), None, Some(3), Some(3)]);
    assert_eq!(long, [5; 2000]);
}

#[test]
fn a_long_batch_is_taken_a_part_at_a_time() {
    let lengths = vec![(1, 2); 100_000 / MAX_WIDTH * MAX_WIDTH];
    assert!(groups::<true>(&lengths).iter().all(|&size| usize::from(size) == MAX_WIDTH));
    assert!(groups::<false>(&lengths).iter().all(|&size| size == 4));
}

#[test]
fn a_forged_message_is_zeroed_and_its_neighbours_are_not() {
    let (key, mut buffers) = (Key(5), [[1; 8]; 3]);
    let mut tags = [[3, 5], [3, 4], [3, 5]].into_iter();
    let mut batch = buffers.each_mut().map(|buffer| {
        let tag = Array(tags.next().expect("three tags"));
        (&key, Message::with_tag(Array([]), &[], buffer, tag))
    });
    assert!(under_own_keys::<Toy<true>, _>(&mut batch, |key| key, Decrypt).is_err());
    assert_eq!(buffers, [[4; 8], [0; 8], [4; 8]]);
}

#[test]
fn streams_reach_each_whole_block_once_and_nothing_else() {
    for seed in 0..200 {
        let lengths = sample(seed, proptest::collection::vec(0..1000_usize, 0..5));
        let mut strings: Vec<_> =
            lengths.iter().map(|&len| Placed::new(&vec![1; len], Place::BeforeGuard)).collect();
        let ios = strings.iter_mut().map(|string| Io::from(string.as_mut()));
        let (mut streams, mut ends) = (Streams::<_, 4>::new(4, 16, ios), [0; 4]);
        while let Some(mut run) = streams.next_run() {
            let mut blocks = 0;
            while let Some(mut step) = run.next_step() {
                blocks = step.number() + 1;
                for lane in 0..4 {
                    let byte = step.input(lane)[0].wrapping_add(blocks as u8);
                    step.output(lane).fill(byte);
                }
            }
            (0..4).filter(|&lane| run.ends(lane)).for_each(|lane| ends[lane] = blocks);
        }
        drop(streams);
        for ((string, len), end) in strings.iter().zip(lengths).zip(ends) {
            let expected =
                (0..len).map(|at| if at / 16 < len / 16 { at / 16 + 2 } else { 1 } as u8);
            assert!(end == len / 16 && string.as_ref().iter().copied().eq(expected), "seed {seed}");
        }
    }
}
