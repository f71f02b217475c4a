//! Compiling one loop for several instruction sets, and choosing among them at run time.

#![allow(unsafe_code)]

use std::sync::atomic::AtomicU32;

/// The vector instructions that a loop over rows may use. A later variant is a wider one.
///
/// Rust never fuses or reorders float operations, so all of them give the same bits, NaN payloads
/// aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// What the program was compiled for: SSE2 on x86-64 by default. Other CPUs have only this.
    Baseline,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
}

/// Whether to write for the optimiser. What helps it to vectorise a loop is only more work in a debug
/// build, which therefore gets plain loops.
pub(crate) const OPTIMISED: bool = !cfg!(debug_assertions);

/// How many slices [`Cpu::run_exclusive`] takes.
pub(crate) const EXCLUSIVE: usize = 4;

type Bytes = [std::mem::MaybeUninit<u8>];

/// An instruction set that this CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Cpu(InstructionSet);

impl Cpu {
    /// The widest instruction set of this CPU, up to `cap`.
    pub fn up_to(cap: InstructionSet) -> Self {
        Self(widest().min(cap))
    }

    pub fn instruction_set(self) -> InstructionSet {
        self.0
    }

    /// Only what is inlined into `kernel` gets the wider instructions, so it must be an
    /// `#[inline(always)]` closure.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.run_exclusive(
            &mut (),
            [&mut [], &mut [], &mut [], &mut []],
            #[inline(always)]
            |(), _| kernel(),
        )
    }

    /// As `run`. The optimiser is told that nothing but the references given reaches what they
    /// refer to, which it believes only of a function's own parameters.
    #[inline(always)]
    pub fn run_exclusive<S, R>(
        self,
        state: &mut S,
        [a, b, c, d]: [&mut Bytes; EXCLUSIVE],
        kernel: impl FnOnce(&mut S, [*mut Bytes; EXCLUSIVE]) -> R,
    ) -> R {
        match self.0 {
            // SAFETY: `widest` found each of its features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { avx512(kernel, state, a, b, c, d) },
            // SAFETY: `widest` found each of its features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { avx2(kernel, state, a, b, c, d) },
            _ => baseline(kernel, state, a, b, c, d),
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn widest() -> InstructionSet {
    macro_rules! has {
        ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
    }
    if !has!("avx2" "bmi1" "bmi2" "fma" "lzcnt" "popcnt") {
        InstructionSet::Baseline
    } else if has!("avx512f" "avx512bw" "avx512dq" "avx512vl") {
        InstructionSet::Avx512
    } else {
        InstructionSet::Avx2
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn widest() -> InstructionSet {
    InstructionSet::Baseline
}

macro_rules! variants {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        $(#[$attribute])*
        #[inline(never)]
        fn $name<S, R>(
            kernel: impl FnOnce(&mut S, [*mut Bytes; EXCLUSIVE]) -> R,
            state: &mut S,
            a: &mut Bytes,
            b: &mut Bytes,
            c: &mut Bytes,
            d: &mut Bytes,
        ) -> R {
            kernel(state, [a, b, c, d])
        }
    )*};
}

variants! {
    baseline;

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt")]
    avx2;

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
    avx512;
}

/// A relaxed load that the optimiser may move out of a loop, or drop if it is not needed. It does
/// neither with an atomic load, nor with any other load near one.
#[inline(always)]
pub(crate) fn load_relaxed(atomic: &AtomicU32) -> usize {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    // SAFETY: an aligned `mov` is this CPU's relaxed load, and the pointer is valid.
    unsafe {
        let value: usize;
        std::arch::asm!(
            "mov {value:e}, dword ptr [{atomic}]",
            atomic = in(reg) atomic,
            value = lateout(reg) value,
            options(pure, readonly, nostack, preserves_flags),
        );
        value
    }
    #[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64", not(miri))))]
    return atomic.load(std::sync::atomic::Ordering::Relaxed) as usize;
}

/// Asks the CPU to bring an address into its cache. The address need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the target has SSE, and a prefetch accesses no memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
    let _ = address;
}

/// Returns its argument, and keeps the loop that calls it from vectorising.
#[inline(always)]
pub(crate) fn keep_scalar(#[allow(unused_mut)] mut value: usize) -> usize {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    // SAFETY: it has no instruction.
    unsafe {
        std::arch::asm!("/* {0} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
    }
    value
}
