//! What the measurements were taken on.

use std::process::Command;

pub fn has_avx512() -> bool {
    widest_set() == "AVX-512"
}

pub fn has_avx2() -> bool {
    has_avx512() || widest_set() == "AVX2"
}

fn widest_set() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl") {
        return "AVX-512";
    } else if is_x86_feature_detected!("avx2") {
        return "AVX2";
    }
    "the target's baseline"
}

pub fn describe() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        Some(fields.find(|(key, _)| key.trim() == name)?.1.trim())
    };
    let cpu = match ["model name", "cpu family", "model"].map(field) {
        [Some(name), Some(family), Some(model)] => {
            format!("{name} (family {family}, model {model})")
        }
        _ => std::env::consts::ARCH.to_owned(),
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let rustc = Command::new("rustc").arg("--version").output();
    let rustc = rustc.map(|output| output.stdout).unwrap_or_default();
    let rustc = String::from_utf8_lossy(&rustc);
    format!(
        "Measured on {cores} cores of {cpu}, with vectors up to {}, on {} with {}.\n",
        widest_set(),
        std::env::consts::OS,
        rustc.split(" (").next().unwrap_or_default(),
    )
}
