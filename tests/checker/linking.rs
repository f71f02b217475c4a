//! Targets that cargo builds, and to which a probe is hard to link.

use crate::fixture::{DEAD_OPTIONAL, Fixture, Run};

/// `space`, with a finding that shows that it was judged.
pub fn space(copy: &str) -> Fixture {
    let fixture = Fixture::new("space", copy);
    fixture.edit("src/main.rs", DEAD_OPTIONAL);
    fixture
}

#[track_caller]
pub fn is_judged(fixture: &Fixture, run: Run) -> Run {
    assert!(!fixture.root.join("main-ran").exists());
    run.ends(0).finds(&["dead_optional"])
}

/// Has a system evaluate this, so that no linker can drop it.
pub fn use_in_system(fixture: &Fixture, expression: &str) {
    let sum = format!("+= velocity.0 + {expression};");
    fixture.edit("src/main.rs", ("+= velocity.0;", &sum));
}

fn make_library(fixture: &Fixture, kind: &str) {
    let target =
        format!("autobins = false\n[lib]\npath = \"src/main.rs\"\ncrate-type = [{kind:?}]");
    fixture.edit(
        "Cargo.toml",
        ("[dependencies]", &(target + "\n[dependencies]")),
    );
    fixture.edit("src/main.rs", ("fn main", "pub fn run"));
}

#[test]
fn a_library_may_leave_symbols_and_libraries_to_its_host() {
    for kind in ["staticlib", "rlib"] {
        let fixture = space(&format!("host-{kind}"));
        make_library(&fixture, kind);
        // More than lld reports at once.
        let names = || (0..30).map(|number| format!("host_{number}()"));
        let functions: String = names().map(|f| format!("safe fn {f} -> f32;")).collect();
        let items = format!(
            r#"#[link(name = "absent_host")]
            unsafe extern "C" {{
                {functions}
                safe static HOST_SCALE: f32;
                #[link_name = "_Z4stepf"]
                safe fn from_cpp(_: f32) -> f32;
            }}"#
        );
        fixture.append("src/main.rs", &items);
        let calls = names().collect::<Vec<_>>().join(" + ");
        use_in_system(&fixture, &format!("from_cpp(HOST_SCALE) + {calls}"));
        is_judged(&fixture, fixture.check(""));
    }
}

fn export_main(fixture: &Fixture) {
    fixture.edit("src/main.rs", ("fn main", "fn run"));
    let main = r#"
        #[unsafe(no_mangle)]
        extern "C" fn main(_: i32, _: *const *const u8) -> i32 { run().is_err().into() }
        #[global_allocator]
        static ALLOCATOR: std::alloc::System = std::alloc::System;"#;
    let source = format!("#![no_main]\n{}{main}", fixture.read("src/main.rs"));
    fixture.write("src/main.rs", source);
}

#[test]
fn a_binary_may_export_its_own_main() {
    let fixture = space("own-main");
    export_main(&fixture);
    is_judged(&fixture, fixture.check(""));
}

#[test]
fn a_profile_may_abort_on_panic_and_optimise_at_link_time() {
    let profile = "[profile.dev]\npanic = \"abort\"\nlto = true\n";
    let binary = space("lto-binary");
    export_main(&binary);
    binary.append("Cargo.toml", profile);
    // No probe can be linked to this one, and it has no contracts to miss.
    binary.write(
        "src/bin/bare.rs",
        r#"#![no_std]
        #![no_main]
        #[link(name = "c")]
        unsafe extern "C" {}
        #[panic_handler]
        fn stop(_: &core::panic::PanicInfo) -> ! { loop {} }
        #[unsafe(no_mangle)]
        extern "C" fn rust_eh_personality() {}
        #[unsafe(no_mangle)]
        extern "C" fn main() -> i32 { 0 }"#,
    );
    let selection = if cfg!(unix) { "" } else { "--bin space" };
    is_judged(&binary, binary.check(selection));

    let library = space("lto-library");
    make_library(&library, "rlib");
    library.append("Cargo.toml", profile);
    is_judged(&library, library.check(""));
}

#[test]
fn a_test_is_compiled_with_cfg_test() {
    let fixture = space("cfg-test");
    let helper = "#[cfg(test)] use std::collections::HashMap;
        fn helper() -> HashMap<u8, u8> { HashMap::new() }
        #[test] fn starts_empty() { assert!(helper().is_empty()) }";
    let world = "use ecs_runtime::prelude::*;
        #[derive(Component)] struct Mass;
        #[archetype] trait Rock { fn mass(&self) -> &Mass; }
        #[manifest(archetypes(Rock), systems())] struct Quarry;";
    fixture.write("tests/it.rs", format!("{helper}{world}"));
    // This one cannot be compiled without its harness.
    fixture.write("tests/other.rs", "#[test] fn a() {} pub fn b() { a() }");
    is_judged(&fixture, fixture.check("--all-targets")).says("`Quarry`");
}

#[test]
fn a_binary_may_be_named_like_a_build_script() {
    let fixture = space("named-like-script");
    let target = "[[bin]]\nname = \"build-script-runner\"\npath = \"src/main.rs\"\n";
    fixture.append("Cargo.toml", target);
    is_judged(&fixture, fixture.check(""));
}

#[test]
#[cfg(target_os = "linux")]
fn the_linker_gets_cargos_environment_and_no_secret_is_stored() {
    let fixture = space("env-table");
    // `loose` can be linked, but not loaded: no file has the name that it gives itself.
    for (name, own_name) in [("step", "libstep.so"), ("loose", "libloose.so.7")] {
        fixture.write(
            "libs/source.c",
            format!("float {name}(void) {{ return 1; }}"),
        );
        let flags = format!("-shared -Wl,-soname,{own_name} -o libs/lib{name}.so libs/source.c");
        Run::of(&mut fixture.command("cc", &flags)).ends(0);
        let declaration = format!("unsafe extern \"C\" {{ safe fn {name}() -> f32; }}");
        fixture.append(
            "src/main.rs",
            &format!("#[link(name = {name:?})] {declaration}"),
        );
    }
    use_in_system(&fixture, "step() + loose()");
    fixture.write(
        ".cargo/config.toml",
        "[env]\nFROM_TABLE = \"yes\"\nLIBRARY_PATH = { value = \"libs\", relative = true }\n",
    );
    let mut command = with_linker(&fixture, r#"[ "$FROM_TABLE" = yes ] && exec cc "$@""#);
    is_judged(&fixture, Run::of(command.env("TOKEN", "hunter2")));
    // Cargo stores what the compiler said.
    let said = fixture.read("said.txt");
    assert!(
        said.contains("FROM_TABLE") && !said.contains("hunter2"),
        "{said}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn no_linker_or_profile_strips_the_symbols_that_lints_read() {
    let fixture = Fixture::new("space", "stripped");
    fixture.append("Cargo.toml", "[profile.dev.package.space]\nstrip = true\n");
    // A system now needs an optional that nothing attaches.
    fixture.edit("src/main.rs", ("Without<Frozen>", "With<Frozen>"));
    // Like mold 1.10, it strips everything when it is asked to strip debug information.
    let linker = r#"case "$*" in *--strip-debug*) exec cc "$@" -s ;; *) exec cc "$@" ;; esac"#;
    let run = Run::of(&mut with_linker(&fixture, linker));
    run.ends(0).says("[contract::never_attached]");
}

/// The checker, with this script as the linker of `space` alone, so that the runtime is not built
/// again. What the compiler says about `space` goes to `said.txt` too.
#[cfg(target_os = "linux")]
fn with_linker(fixture: &Fixture, linker: &str) -> std::process::Command {
    fixture.write_script("linker", linker);
    let wrapper = r#"[ "$CARGO_PKG_NAME" = space ] || exec "$@"
        "$@" --codegen linker=./linker 2> said.txt
        status=$?
        cat said.txt >&2
        exit $status"#;
    let mut command = fixture.command(crate::fixture::CHECKER, "");
    command.env("RUSTC_WRAPPER", fixture.write_script("wrapper", wrapper));
    command
}
