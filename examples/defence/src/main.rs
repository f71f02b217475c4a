//! The program: the same window on a desktop and in a web page, or a scripted game without one.

#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod platform;
#[cfg(feature = "window")]
mod window;

fn main() -> std::process::ExitCode {
    platform::main()
}
