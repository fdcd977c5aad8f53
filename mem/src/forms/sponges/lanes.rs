//! MRS on several messages side by side. When one's string ends, the next takes over its lane.

use crate::forms::batch_states::{
    MOST_AT_ONCE, PERMUTE_FRAMES, WideState, WideWord, most_one_by_one, most_sets, permute_all,
    permute_chosen,
};
use crate::forms::sponge_blocks;
use crate::mode::mrs::{RATE, Sponge, Sponges, mrs};
use crate::primitive::block::{BLOCK, Block, Key, without_gather};
use crate::primitive::set::SetWord;
use aeadkit_common::batch::Streams;
use aeadkit_common::cpu::{Simd, Words, align_frame};
use aeadkit_common::mode::{Data, Direction, Io, Job, MAX_WIDTH, Part};
use aeadkit_common::secret::{Scratch, wipe_below};
use aeadkit_common::{array, each, inlined};

/// A group of messages.
pub struct SideBySide<'a, 'j, S: Simd> {
    /// For each sponge, a state for each job and enough more to make whole sets.
    states: [&'a mut [WideState<S>]; 2],
    jobs: &'a mut [Job<'j, Key>],
    rounds: u8,
}

impl<S: Simd> SideBySide<'_, '_, S> {
    const COUNT: usize = WideWord::<S>::COUNT;

    /// Encrypts or decrypts a group of up to `MAX_WIDTH` messages.
    pub fn crypt(jobs: &mut [Job<'_, Key>], direction: Direction) {
        // The states have to be wiped, so a small group gets fewer.
        if jobs.len() <= 8 {
            Self::with_room::<8>(jobs, direction);
        } else {
            Self::with_room::<MAX_WIDTH>(jobs, direction);
        }
    }

    #[inline(always)]
    fn with_room<const ROOM: usize>(jobs: &mut [Job<'_, Key>], direction: Direction) {
        S::call(inlined!(move || {
            let [hash, stream] = &mut *Scratch::<[[WideState<S>; ROOM]; 2]>::default();
            let rounds = jobs[0].key.rounds;
            SideBySide::<S> { states: [hash, stream], jobs, rounds }.run(direction);
        }));
    }

    #[inline(always)]
    fn run(&mut self, direction: Direction) {
        S::call(inlined!(move || {
            mrs(self, direction);
            // The subroutines run many times, and `in_sets` takes twice the stack of the others.
            wipe_below(2 * PERMUTE_FRAMES + 256);
        }));
    }

    /// Takes the `turn`'s states through their `strings`, in blocks of `SIZE` bytes.
    #[inline(always)]
    fn take_turn<D: Data, const SIZE: usize, const DECRYPT: bool>(
        states: &mut [WideState<S>],
        turn: &Turn,
        strings: impl Iterator<Item = D>,
        rounds: u8,
    ) {
        if const { most_sets::<S>() == 2 } && turn.count > Self::COUNT {
            Self::in_sets::<D, SIZE, DECRYPT, 2>(states, turn, strings, rounds);
        } else {
            Self::in_sets::<D, SIZE, DECRYPT, 1>(states, turn, strings, rounds);
        }
    }

    #[inline(always)]
    fn in_sets<D: Data, const SIZE: usize, const DECRYPT: bool, const N: usize>(
        states: &mut [WideState<S>],
        turn: &Turn,
        strings: impl Iterator<Item = D>,
        rounds: u8,
    ) {
        S::call_unwiped(inlined!(move || {
            align_frame();
            let lane = |set: usize, i: usize| set * Self::COUNT + i;
            let mut streams = Streams::<D, MOST_AT_ONCE>::new(N * Self::COUNT, SIZE, strings);
            let mut sets: [[WideWord<S>; 16]; N] =
                array!(n => SetWord::gather(inlined!(|i| states[turn.jobs[lane(n, i)]].first())));
            while let Some(mut run) = streams.next_run() {
                while let Some(mut step) = run.next_step() {
                    permute_all::<S, false, N>(&mut sets, rounds);
                    each!(n in N => {
                        let input = SetWord::gather(inlined!(|i| WideState::<S>::load(&step.input(lane(n, i))[..SIZE]).first()));
                        let output = SetWord::xor(sets[n], input);
                        if D::WRITABLE {
                            SetWord::scatter(output, inlined!(|i, bytes| WideState::<S>::load(bytes).store(&mut step.output(lane(n, i))[..SIZE])));
                        }
                        each!(j in 16 => if j < SIZE / 8 { sets[n][j] = if DECRYPT { input[j] } else { output[j] } });
                    });
                }
            }
            each!(n in N => SetWord::scatter(sets[n], inlined!(|i, bytes| if lane(n, i) < turn.count {
                states[turn.jobs[lane(n, i)]] = WideState::load(bytes);
            })));
        }));
    }
}

/// The jobs that share the lanes next, and how many bytes each of them takes before the shortest ends.
struct Turn {
    jobs: [usize; MOST_AT_ONCE],
    count: usize,
    len: usize,
}

/// How many bytes of whole blocks are left of each job's string.
struct Left([usize; MAX_WIDTH]);

impl Left {
    #[inline(always)]
    fn new(lengths: impl Iterator<Item = usize>, block: usize) -> Self {
        let mut left = [0; MAX_WIDTH];
        left.iter_mut()
            .zip(lengths)
            .for_each(|(left, len)| *left = without_gather(len) / block * block);
        Self(left)
    }

    /// The next turn in `width` lanes, if more than a `few` jobs are left.
    fn next_turn(&mut self, width: usize, few: usize) -> Option<Turn> {
        let mut turn = Turn { jobs: [0; _], count: 0, len: usize::MAX };
        for (job, &left) in self.0.iter().enumerate().filter(|(_, left)| **left > 0).take(width) {
            turn.jobs[turn.count] = job;
            (turn.count, turn.len) = (turn.count + 1, turn.len.min(left));
        }
        (turn.count > few).then(|| {
            turn.jobs[..turn.count].iter().for_each(|&job| self.0[job] -= turn.len);
            turn
        })
    }

    /// The `turn`'s jobs, each with how many bytes of whole blocks were left before it.
    #[inline(always)]
    fn of<'a>(
        &'a self,
        turn: &'a Turn,
        jobs: &'a mut [Job<'_, Key>],
    ) -> impl Iterator<Item = (Job<'a, Key>, usize)> {
        let (mut jobs, mut next) = (jobs.iter_mut(), 0);
        turn.jobs[..turn.count].iter().map_while(move |&job| {
            let skipped = job - core::mem::replace(&mut next, job + 1);
            Some((jobs.nth(skipped)?.reborrow(), self.0[job] + turn.len))
        })
    }
}

impl<S: Simd> Sponges<WideState<S>> for SideBySide<'_, '_, S> {
    #[inline(always)]
    fn each<'a>(
        &'a mut self,
        sponge: Sponge,
    ) -> impl Iterator<Item = (&'a mut WideState<S>, Job<'a, Key>)>
    where
        WideState<S>: 'a,
    {
        self.states[sponge as usize].iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn permute(&mut self, sponge: Sponge, chosen: impl Fn(Job<'_, Key>) -> bool) {
        let chosen = self
            .jobs
            .iter_mut()
            .rfold(0, |bits, job| bits << 1 | without_gather(chosen(job.reborrow()).into()) as u32);
        permute_chosen::<S, false>(self.states[sponge as usize], chosen, self.rounds);
    }

    #[inline(always)]
    fn absorb_blocks(&mut self, part: Part) {
        if self.jobs.iter_mut().all(|job| job.reborrow().string(part).len() < BLOCK) {
            return;
        }
        let lengths = self.jobs.iter_mut().map(|job| job.reborrow().string(part).len());
        let (mut left, states) =
            (Left::new(lengths, BLOCK), &mut *self.states[Sponge::Hash as usize]);
        fn rest<'a>(job: Job<'a, Key>, part: Part, left: usize) -> &'a [u8] {
            let string = job.string(part);
            &string[string.len() / BLOCK * BLOCK - left..]
        }
        while let Some(turn) =
            &left.next_turn(most_sets::<S>() * Self::COUNT, most_one_by_one::<S>())
        {
            let strings =
                left.of(turn, self.jobs).map(|(job, left)| &rest(job, part, left)[..turn.len]);
            Self::take_turn::<_, BLOCK, false>(states, turn, strings, self.rounds);
        }
        for ((state, job), left) in states.iter_mut().zip(&mut *self.jobs).zip(left.0) {
            sponge_blocks(state, rest(job.reborrow(), part, left), self.rounds, Direction::Encrypt);
        }
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        if self.jobs.iter().all(|job| job.io.len() < RATE) {
            return;
        }
        let lengths = self.jobs.iter().map(|job| job.io.len());
        let (mut left, states) =
            (Left::new(lengths, RATE), &mut *self.states[Sponge::Stream as usize]);
        fn rest(job: Job<'_, Key>, left: usize) -> Io<'_> {
            let done = job.io.len() / RATE * RATE - left;
            job.io.after(done)
        }
        while let Some(turn) =
            &left.next_turn(most_sets::<S>() * Self::COUNT, most_one_by_one::<S>())
        {
            let texts = left.of(turn, self.jobs).map(|(job, left)| rest(job, left).front(turn.len));
            match direction {
                Direction::Encrypt => {
                    Self::take_turn::<_, RATE, false>(states, turn, texts, self.rounds)
                }
                Direction::Decrypt => {
                    Self::take_turn::<_, RATE, true>(states, turn, texts, self.rounds)
                }
            }
        }
        for ((state, job), left) in states.iter_mut().zip(&mut *self.jobs).zip(left.0) {
            sponge_blocks(state, rest(job.reborrow(), left), self.rounds, direction);
        }
    }
}
