//! The shapes that a workspace can have, and what the checker must leave as it was.

use std::env::consts::EXE_SUFFIX;

use crate::fixture::{CHECKER, DEAD_OPTIONAL, Fixture, Run, repository};

#[test]
fn a_binary_is_checked_through_cargo_and_left_untouched() {
    let fixture = Fixture::new("space", "binary");
    fixture.cargo("build").ends(0);
    let sources = || ["src/main.rs", "Cargo.toml", "Cargo.lock"].map(|file| fixture.read(file));
    let before = sources();

    let tools = fixture.checkout.join("tools");
    std::fs::create_dir(&tools).unwrap();
    std::fs::copy(
        CHECKER,
        tools.join(format!("cargo-contract-check{EXE_SUFFIX}")),
    )
    .unwrap();
    // Cargo looks in its own folder first, for an installed checker, unless the path lists it.
    let home = std::env::var_os("CARGO_HOME")
        .map_or_else(|| std::env::home_dir().unwrap().join(".cargo"), Into::into);
    let path = std::env::var_os("PATH").unwrap();
    let path = [tools]
        .into_iter()
        .chain(std::env::split_paths(&path))
        .chain([home.join("bin")]);
    let path = std::env::join_paths(path).unwrap();
    let mut command = fixture.command(env!("CARGO"), "contract-check --locked --offline");
    let run = Run::of(
        command
            .env("PATH", path)
            .current_dir(fixture.root.join("src")),
    )
    .ends(0)
    .says("Compiling space")
    .says("Checked `Space` (2 archetypes, 3 systems): no findings");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert!(
        cfg!(windows) || !run.stderr.contains("Compiling ecs-runtime"),
        "{}",
        run.stderr
    );

    assert_eq!(sources(), before);
    assert!(!fixture.root.join("main-ran").exists());
    let build = fixture.cargo("run").ends(0);
    assert!(!build.stderr.contains("Compiling"), "{}", build.stderr);
    assert!(fixture.root.join("main-ran").exists());
}

#[test]
fn crates_are_judged_together_and_selected_as_cargo_does() {
    let fixture = Fixture::new("studio", "studio");
    let check = |arguments: &str| fixture.check(arguments);
    check("")
        .ends(0)
        .finds(&[])
        .says("Checked `Game` and `Server` (4 archetypes, 4 systems)");
    // What only the server uses is not called unused when the server is left out.
    for selection in [
        "-p game",
        "--workspace --exclude server",
        "--bin game",
        "--manifest-path game/Cargo.toml",
    ] {
        check(selection)
            .ends(0)
            .finds(&[])
            .says("Checked `Game` (")
            .says("Skipped what is unused in `contracts` or `systems`");
    }
    Run::of(
        fixture
            .command(CHECKER, "")
            .current_dir(fixture.root.join("server/src")),
    )
    .ends(0)
    .says("Checked `Server` (");
    check("-p systems").ends(2).says("no `#[manifest]`");
    check("-p nonesuch").ends(2).says("nonesuch");
    check("--example harbour")
        .ends(0)
        .finds(&["never_spawned"])
        .says("`Harbour`");
    check("--all-targets")
        .ends(0)
        .finds(&["never_spawned"])
        .says("`Game`, `Harbour`, `Server` and `Trial`");
    assert!(!fixture.root.join("game/test-ran").exists());

    // A run on a part of the workspace neither faults nor drops the rest of the lock.
    check("lock").ends(0);
    let lock = fixture.read("contracts.lock");
    check("-p game").ends(0).finds(&[]);
    check("lock -p game").ends(0);
    assert_eq!(fixture.read("contracts.lock"), lock);

    check("--all-features")
        .ends(0)
        .finds(&["dead_optional"])
        .says("`Cargo` of `Boat`");
    // The level is that of the package where the finding is.
    let table = |level| {
        format!("[package.metadata.contract-check]\ndead-optional = \"{level}\"\n[dependencies]")
    };
    fixture.edit("game/Cargo.toml", ("[dependencies]", &table("allow")));
    fixture.edit("contracts/Cargo.toml", ("[dependencies]", &table("deny")));
    check("--features contracts/cargo-hold")
        .ends(1)
        .finds(&["dead_optional"]);
}

#[test]
fn a_cdylib_is_checked_with_the_users_flags_and_wrapper() {
    let fixture = Fixture::new("plugin", "plugin");
    let mut command = fixture.command(CHECKER, "");
    command.env("RUSTFLAGS", "--cfg from_rustflags -D warnings");
    #[cfg(unix)]
    {
        // Like sccache, it goes by the compiler's name, and asks for its version directly.
        let script = r#"
            case "$1" in *rustc) ;; *) exit 1 ;; esac
            case "$1" in */wrapper/*) "$1" -vV > /dev/null || exit 1 ;; esac
            echo "$CARGO_PKG_NAME" >> "$0.log"
            exec "$@""#;
        command.env("RUSTC_WRAPPER", fixture.write_script("wrapper", script));
    }
    Run::of(&mut command).ends(0).finds(&["dead_optional"]);
    assert!(!cfg!(unix) || fixture.read("wrapper.log").contains("plugin"));
}

#[test]
fn what_the_compiler_says_is_passed_through() {
    let fixture = Fixture::new("space", "broken");
    fixture.edit("src/main.rs", DEAD_OPTIONAL);
    fixture.edit(
        "src/main.rs",
        ("world.tick()?;", "let idle = world.tick()?;"),
    );
    fixture
        .check("")
        .ends(0)
        .says("unused variable: `idle`")
        .finds(&["dead_optional"]);

    fixture.edit("src/main.rs", ("Wind(0.5)", "Wind(true)"));
    fixture
        .check("")
        .ends(2)
        .says("error[E0308]: mismatched types")
        .says("because the build failed")
        .finds(&[]);
    let json = fixture.check("--message-format json").ends(2).stdout;
    assert!(json.contains("\"E0308\"") && json.matches("build-finished").count() == 1);
    assert!(json.ends_with("{\"reason\":\"build-finished\",\"success\":false}\n"));
    let github = fixture.check("--message-format github").ends(2).stdout;
    assert!(
        github.starts_with("::error file=my game%2C é/src/main.rs,line=69,"),
        "{github}"
    );
}

#[test]
fn a_later_runtime_says_what_to_install() {
    let fixture = Fixture::new("future", "future");
    fixture.edit("Cargo.toml", ("# ecs-runtime", "ecs-runtime"));
    let run = fixture.check("").ends(2);
    run.says("manifest version 99")
        .says("cargo install --locked cargo-contract-check --version 9.1.0");
}

#[test]
fn the_runtime_of_version_1_is_judged_without_its_host() {
    // Like that runtime, this one prints version 1 and leaves no evidence of the host.
    let runtime = r#"
        pub mod __private {
            pub fn print_program() { println!("{}", include_str!("manifest.json")) }
        }
        pub mod evidence {
            pub fn created<M>() { std::hint::black_box(std::any::type_name::<M>()); }
            pub fn restored<M>() { std::hint::black_box(std::any::type_name::<M>()); }
        }"#;
    let main = "use ecs_runtime::evidence::*; struct Space; fn main() { created::<Space>(); }";
    let sample = include_str!("../../contract-check/samples/manifest-v1.json");
    let listed =
        r#""schedules":[{"index":0,"span":{"line":1,"column":1,"end_line":1,"end_column":2}}]"#;
    let fixture = Fixture::new("future", "past");
    fixture.edit("Cargo.toml", ("# ecs-runtime", "ecs-runtime"));
    fixture.edit("Cargo.toml", ("\"future\"", "\"space\""));
    fixture.edit(".runtime/Cargo.toml", ("9.1.0", "0.1.0"));
    fixture.write(".runtime/src/lib.rs", runtime);
    fixture.write(
        ".runtime/src/manifest.json",
        String::from_iter(sample.split_whitespace()),
    );
    fixture.edit(".runtime/src/manifest.json", ("\"schedules\":[]", listed));
    fixture.write("src/main.rs", main);
    // The second run reads what the first one kept.
    for _ in 0..2 {
        let run = fixture.check("").ends(0).says("no code spawns `Ship`");
        run.says("Skipped `never_run` for `Space`: its ecs-runtime is older");
    }

    fixture.edit("src/main.rs", ("(); }", "(); restored::<Space>(); }"));
    let run = fixture.check("").ends(0).finds(&[]);
    run.says("`never_spawned` and `never_run` for `Space`: its ecs-runtime is older");
}

#[test]
fn the_whole_surface_raises_nothing() {
    let fixture = Fixture::new("space", "surface");
    let surface = std::fs::read(repository().join("examples/surface/src/main.rs"));
    fixture.write("src/main.rs", surface.unwrap());
    let run = fixture.check("-D warnings").ends(0);
    let run = run.says("(3 archetypes, 14 systems): no findings");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}
