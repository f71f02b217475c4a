//! Verdicts that rest on compiled code, in a game of three crates, and the notes where they cannot.

use serde_json::Value;

use crate::fixture::{Fixture, Run};

const MAIN: &str = "game/src/main.rs";
const STRICT: &str = "-D warnings -W unused_component";

/// The message of each finding, in alphabetical order.
fn messages(fixture: &Fixture, arguments: &str) -> Vec<String> {
    let run = fixture.check(&format!("--message-format json {arguments}"));
    let findings = run.ends(0).diagnostics().into_iter();
    let mut messages: Vec<_> = findings
        .map(|each| each["message"].as_str().unwrap().to_owned())
        .collect();
    messages.sort();
    messages
}

#[track_caller]
fn skips_nothing(run: Run) {
    assert!(!run.stderr.contains("Skipped"), "{}", run.stderr);
}

fn append(fixture: &Fixture, file: &str, text: &str) {
    fixture.write(file, fixture.read(file) + text);
}

#[test]
fn what_the_host_and_helpers_do_counts_for_as_long_as_they_do_it() {
    let fixture = Fixture::new("arcade", "host");
    skips_nothing(fixture.check(STRICT).ends(0).finds(&[]));

    // The code that is left, such as `draw`, is no longer reachable.
    for line in [
        "world.run::<Setup>()?;",
        "world.write_message(Input(1));",
        "println!(\"{}\", world.read_messages(&mut explosions).len());",
    ] {
        fixture.edit(MAIN, (line, ""));
    }
    fixture.edit(MAIN, ("draw(&mut world)", "Ok(())"));
    fixture.edit(
        "systems/src/lib.rs",
        (" && !is_shielded(&ship) && !has!(ship, boost)", ""),
    );
    let dead = |name, owner| format!("no system uses the optional `{name}` of `{owner}`");
    let mut expected = vec![
        "`Explosion` is written, but no system reads it".to_owned(),
        "`Input` is read, but no system writes it".to_owned(),
        "no code runs the schedule `Setup`".to_owned(),
    ];
    expected.extend(["Sprite", "Hidden"].map(|name| dead(name, "Drawn")));
    let of_ship = [
        "Label", "Flash", "Selected", "Sound", "Trail", "Shield", "Boost",
    ];
    expected.extend(of_ship.map(|name| dead(name, "Ship")));
    expected.sort();
    assert_eq!(messages(&fixture, ""), expected);
}

#[test]
fn the_evidence_survives_optimisation() {
    let fixture = Fixture::new("arcade", "host-optimised");
    for package in ["systems", "game"] {
        append(
            &fixture,
            "Cargo.toml",
            &format!("[profile.dev.package.{package}]\nopt-level = 3\n"),
        );
    }
    skips_nothing(fixture.check(STRICT).ends(0).finds(&[]));
    // Reading and writing one message are two facts, however alike their code is.
    fixture.edit(MAIN, ("Input(1)", "Explosion(1)"));
    fixture.check("").ends(0).finds(&["unsent_message"]);
}

#[test]
fn without_debug_assertions_there_is_no_evidence_and_waivers_are_needed() {
    let fixture = Fixture::new("arcade", "host-waived");
    // Fixtures share a target folder, so the binary that is searched needs a name of its own.
    fixture.edit("game/Cargo.toml", ("\"game\"", "\"unmarked\""));
    let has_evidence = || {
        let built = fixture.cargo("build --message-format=json").ends(0).stdout;
        let mut messages = built.lines().flat_map(str::parse::<Value>);
        let path = messages.find_map(|message| Some(message["executable"].as_str()?.to_owned()));
        let binary = std::fs::read(path.unwrap()).unwrap();
        binary.windows(8).any(|word| word == b"8evidenc")
    };
    let (unwaived, workspace) = (fixture.read(MAIN), fixture.read("Cargo.toml"));
    let waiver = "#[contract(allow(dead_optional, unread_message, unsent_message))]\nstruct Game";
    fixture.edit(MAIN, ("struct Game", waiver));
    fixture.check(STRICT).ends(0).finds(&[]);
    assert!(cfg!(windows) || has_evidence());

    fixture.write(
        "Cargo.toml",
        workspace + "[profile.dev.package.ecs-runtime]\ndebug-assertions = false\n",
    );
    assert!(!has_evidence());
    fixture.check(STRICT).ends(0).finds(&[]).says(
        "Skipped `never_attached`, `never_spawned` and `never_run` for `Game`: debug assertions are off",
    );
    fixture.write(MAIN, unwaived);
    let run = fixture
        .check("")
        .ends(0)
        .says("optional `Sprite`")
        .says("`Input` is read");
    run.says("the host of `Game` was not wholly seen: debug assertions are off");
}

#[test]
fn a_program_that_loads_saves_is_still_judged() {
    let fixture = Fixture::new("arcade", "host-saves");
    let check = || fixture.check("--features saves").ends(0);
    skips_nothing(check().finds(&[]));
    let systems = "systems/src/lib.rs";
    fixture.edit(
        systems,
        ("each(dyn Ship)", "each(dyn Ship, filter = With<Boost>)"),
    );
    check()
        .finds(&["never_attached"])
        .says("a loaded save is taken to hold");
    fixture.edit(systems, ("ships.spawn(Hull(3));", ""));
    check().finds(&["never_spawned"]);
}

#[test]
fn a_skipped_lint_is_named_in_every_format_and_fails_nothing() {
    let fixture = Fixture::new("space", "skipped");
    let source = fixture.read("src/main.rs");
    fixture.write(
        "src/main.rs",
        source.split("fn main").next().unwrap().to_owned() + "fn main() {}",
    );
    let note = "Skipped `never_attached` and `never_spawned` for `Space`: no selected binary makes such a world";
    let check = |format: &str, flags: &str| {
        fixture
            .check(&format!(
                "--quiet -D warnings --message-format {format} {flags}"
            ))
            .ends(0)
    };
    for format in ["human", "short"] {
        assert_eq!(check(format, "").stderr.matches(note).count(), 1);
    }

    let json = check("json", "");
    let lines = json
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let notes: Vec<_> = lines
        .filter(|line| line["message"]["message"] == note)
        .collect();
    assert!(json.diagnostics().is_empty() && json.stdout.ends_with("\"success\":true}\n"));
    assert!(
        matches!(&notes[..], [one] if one["message"]["level"] == "note"),
        "{notes:?}"
    );
    assert_eq!(notes[0]["message"]["spans"][0]["file_name"], "src/main.rs");
    assert!(serde_json::from_value::<cargo_metadata::CompilerMessage>(notes[0].clone()).is_ok());

    let github = check("github", "").stdout;
    assert!(
        github.starts_with("::notice file=") && github.ends_with(&format!("::{note}\n")),
        "{github}"
    );

    let sarif: Value = serde_json::from_str(&check("sarif", "").stdout).unwrap();
    let (run, invocation) = (&sarif["runs"][0], &sarif["runs"][0]["invocations"][0]);
    let notification = &invocation["toolExecutionNotifications"][0];
    assert_eq!(
        [&notification["level"], &notification["message"]["text"]],
        ["note", note]
    );
    assert!(
        invocation["executionSuccessful"] == true && run["results"] == Value::Array(Vec::new())
    );

    check("human", "-A never_attached").says("Skipped `never_spawned` for");
    for format in ["human", "short", "json", "github", "sarif"] {
        let run = check(format, "-A never_attached,never_spawned");
        assert!(!(run.stdout + &run.stderr).contains("Skipped"), "{format}");
    }
    check("human", "-D contract_drift")
        .says("Skipped `contract_drift` for `Space`: there is no contracts.lock");
}
