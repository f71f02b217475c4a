//! Compiles a loop for each instruction set, and runs the widest that the CPU has.
#![allow(unsafe_code)]

/// Calls `body`, which must be `#[inline(always)]` to be compiled for the wider sets.
#[inline(always)]
pub fn widest<A: ?Sized, B: ?Sized>(target: &mut A, source: &B, body: impl FnOnce(&mut A, &B)) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512vl")]
        fn avx512<A: ?Sized, B: ?Sized>(a: &mut A, b: &B, body: impl FnOnce(&mut A, &B)) {
            body(a, b);
        }
        #[target_feature(enable = "avx2")]
        fn avx2<A: ?Sized, B: ?Sized>(a: &mut A, b: &B, body: impl FnOnce(&mut A, &B)) {
            body(a, b);
        }
        if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl") {
            // SAFETY: the CPU has both features.
            return unsafe { avx512(target, source, body) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has the feature.
            return unsafe { avx2(target, source, body) };
        }
    }
    body(target, source);
}
