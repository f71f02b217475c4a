//! Compiling one loop for several instruction sets, and choosing among them at run time.

#![allow(unsafe_code)]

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
        match self.0 {
            // SAFETY: `widest` found each of its features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { avx512(kernel) },
            // SAFETY: `widest` found each of its features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { avx2(kernel) },
            _ => baseline(kernel),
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

#[inline(never)]
fn baseline<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt")]
fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn avx512<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}
