//! One string in each lane, read and written in step although their lengths differ.
//!
//! ```text
//! while let Some(mut run) = streams.next_run():      up to the end of the shortest that is left
//!     while let Some(step) = run.next_step():        one block of every lane
//!         ..
//!     save the state of each lane for which run.ends(lane)
//! ```
//!
//! A lane that has ended, or was never used, reads zeros and writes to scratch space. The inner loop
//! therefore treats all lanes alike, with no test and no mask.
#![allow(unsafe_code)]

use crate::mode::Data;
use crate::secret::Secret;
use core::marker::PhantomData;
use core::{ptr, slice};

/// The scratch space, which limits a run while any lane is idle. Every block size divides it.
const SCRATCH: usize = 384;

/// The whole blocks of up to `N` strings.
pub struct Streams<D, const N: usize> {
    // From `offset` to its end, a lane's input and any output are valid, and borrowed as long as a `D`.
    inputs: [*const u8; N],
    outputs: [*mut u8; N],
    ends: [usize; N],
    width: usize,
    block: usize,
    offset: usize,
    shortest: usize,
    longest: usize,
    scratch: Option<Secret<[u8; SCRATCH]>>,
    borrow: PhantomData<D>,
}

impl<D: Data, const N: usize> Streams<D, N> {
    /// `width` lanes, of which the first get the `strings`, cut down to blocks of `block` bytes.
    /// Both numbers should be constants.
    #[inline(always)]
    pub fn new(width: usize, block: usize, strings: impl Iterator<Item = D>) -> Self {
        assert!(width <= N && SCRATCH.is_multiple_of(block));
        let (mut inputs, mut outputs, mut ends) = ([ptr::null(); N], [ptr::null_mut(); N], [0; N]);
        let (mut shortest, mut longest, mut count) = (usize::MAX, 0, 0);
        for mut string in strings.take(width) {
            let end = string.input().len() / block * block;
            ((inputs[count], outputs[count]), ends[count]) = (string.pointers(), end);
            (shortest, longest, count) = (shortest.min(end), longest.max(end), count + 1);
        }
        let shortest = if count < width { 0 } else { shortest };
        let (offset, scratch, borrow) = (0, None, PhantomData);
        Self { inputs, outputs, ends, width, block, offset, shortest, longest, scratch, borrow }
    }

    /// The next blocks, up to where a lane ends or sooner.
    #[inline(always)]
    pub fn next_run(&mut self) -> Option<Run<'_, D>> {
        let (start, mut end, mut busy) = (self.offset, self.shortest, self.width);
        if start >= self.longest {
            return None;
        }
        if start >= self.shortest {
            // Idle lanes must not read the scratch space that they write, or each would wait for the previous
            // lane's store.
            static ZEROS: [u8; SCRATCH] = [0; _];
            let mut idle = (ZEROS.as_ptr().wrapping_sub(start), ptr::null_mut());
            if D::WRITABLE {
                idle.1 = self.scratch.get_or_insert_default().as_mut_ptr().wrapping_sub(start);
            }
            end = start + SCRATCH.min(self.longest - start);
            for lane in 0..self.width {
                if self.ends[lane] <= start {
                    (self.inputs[lane], self.outputs[lane]) = idle;
                } else {
                    (end, busy) = (end.min(self.ends[lane]), lane + 1);
                }
            }
        }
        self.offset = end;
        let Self { inputs, outputs, ends, width, block, .. } = self;
        let (inputs, outputs, ends) = (&inputs[..*width], &outputs[..*width], &ends[..*width]);
        Some(Run {
            inputs,
            outputs,
            ends,
            busy,
            block: *block,
            next: start,
            end,
            data: PhantomData,
        })
    }
}

/// Blocks in which no lane starts or stops being idle.
pub struct Run<'s, D> {
    // From `next` to `end`, every lane's input and any output are valid.
    inputs: &'s [*const u8],
    outputs: &'s [*mut u8],
    ends: &'s [usize],
    busy: usize,
    block: usize,
    next: usize,
    end: usize,
    data: PhantomData<&'s mut D>,
}

impl<D: Data> Run<'_, D> {
    /// The next block of every lane.
    #[inline(always)]
    pub fn next_step(&mut self) -> Option<Step<'_, D>> {
        let Self { inputs, outputs, block, next: offset, .. } = *self;
        if offset >= self.end {
            return None;
        }
        self.next += block;
        Some(Step { inputs, outputs, block, offset, data: PhantomData })
    }

    /// Checks what [`Streams::new`] was given. LLVM cannot propagate those constants, since they share a
    /// struct with the scratch space, and would otherwise check bounds for every lane of every step.
    #[inline(always)]
    pub fn assert_shape(&self, width: usize, block: usize) {
        assert!(self.inputs.len() == width && self.block == block);
    }

    /// A number of lanes after which all are idle.
    #[inline(always)]
    pub fn busy(&self) -> usize {
        self.busy
    }

    /// Whether this run has the last block of the string in `lane`.
    #[inline(always)]
    pub fn ends(&self, lane: usize) -> bool {
        self.ends[lane] == self.end
    }
}

/// One block of every lane.
pub struct Step<'r, D> {
    inputs: &'r [*const u8],
    outputs: &'r [*mut u8],
    block: usize,
    /// Where the block starts in each string.
    offset: usize,
    data: PhantomData<&'r mut D>,
}

impl<D: Data> Step<'_, D> {
    /// How many blocks came before.
    #[inline(always)]
    pub fn number(&self) -> usize {
        self.offset / self.block
    }

    /// A lane's block.
    #[inline(always)]
    pub fn input(&self, lane: usize) -> &[u8] {
        // SAFETY: the block lies within the run, and writing needs `&mut self`.
        unsafe { slice::from_raw_parts(self.inputs[lane].wrapping_add(self.offset), self.block) }
    }

    /// The place for a lane's output. Panics if the strings have none.
    #[inline(always)]
    pub fn output(&mut self, lane: usize) -> &mut [u8] {
        assert!(D::WRITABLE);
        // SAFETY: the block lies within the run, and `&mut self` excludes every other view.
        unsafe {
            slice::from_raw_parts_mut(self.outputs[lane].wrapping_add(self.offset), self.block)
        }
    }
}
