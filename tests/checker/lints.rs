//! Every lint, on code with its mistake and on the same code mended.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;

use crate::fixture::{Fixture, Run};

const EVERY_LINT: &str = "-W unused_component";

pub struct Outcome {
    /// The names that `--list` gives.
    pub lints: Vec<String>,
    /// What `--explain` says of each.
    pub explanations: Vec<String>,
    /// By the name of the file that they are in.
    pub findings: BTreeMap<String, Vec<Value>>,
    mended: Run,
    mended_build: Run,
    faulty: Run,
    faulty_build: Run,
    again: Run,
    from_file: Run,
}

pub static OUTCOME: LazyLock<Outcome> = LazyLock::new(|| {
    let fixture = Fixture::new("lints", "lints");
    let list = fixture.check("--list").ends(0).stdout;
    let lints = list
        .lines()
        .skip(1)
        .map(|line| line.split(' ').next().unwrap().to_owned());
    let lints: Vec<_> = lints.collect();
    let files = lints.iter().map(|lint| format!("src/{lint}.rs"));
    let files: Vec<_> = files.map(|file| (fixture.read(&file), file)).collect();
    let write_all = |mend: bool| {
        for (text, file) in &files {
            let (fix, code) = text.split_once('\n').unwrap();
            let (old, new) = fix
                .strip_prefix("// fix: ")
                .unwrap()
                .split_once(" => ")
                .unwrap();
            fixture.write(file, code);
            if mend {
                fixture.edit(file, (old, new));
            }
        }
    };

    write_all(true);
    fixture.check("lock").ends(0);
    let (mended, mended_build) = (fixture.check(EVERY_LINT), fixture.cargo("check"));
    // The other modules' mistakes would drift too, so only this one's part of the lock is old.
    let part = |lock: String, wanted: bool| -> String {
        let tables = lock
            .split_inclusive("\n\n")
            .map(|table| format!("{}\n\n", table.trim_end()));
        tables
            .filter(|table| table.contains("::contract_drift::") == wanted)
            .collect()
    };
    let old_part = part(fixture.read("contracts.lock"), true);
    write_all(false);
    fixture.check("lock").ends(0);
    fixture.write(
        "contracts.lock",
        part(fixture.read("contracts.lock"), false) + &old_part,
    );

    let json = format!("{EVERY_LINT} --message-format json");
    let faulty = fixture.check(&json);
    let mut findings = BTreeMap::<_, Vec<_>>::new();
    for finding in faulty.diagnostics() {
        let file = finding["spans"][0]["file_name"]
            .as_str()
            .unwrap()
            .replace('\\', "/");
        findings.entry(file).or_default().push(finding);
    }
    fixture.write("manifest.json", fixture.check("manifest").ends(0).stdout);
    let explain = |lint| fixture.check(&format!("--explain {lint}")).ends(0).stdout;
    Outcome {
        explanations: lints.iter().map(explain).collect(),
        lints,
        findings,
        mended,
        mended_build,
        faulty,
        faulty_build: fixture.cargo("check"),
        again: fixture.check(&json),
        from_file: fixture.check(&format!("{json} --from manifest.json")),
    }
});

#[test]
fn each_mistake_gives_its_lint_and_no_other_in_one_run() {
    assert_eq!(OUTCOME.faulty.status, 1, "{}", OUTCOME.faulty.stderr);
    let codes = OUTCOME.findings.iter().map(|(file, findings)| {
        let codes = findings
            .iter()
            .map(|finding| finding["code"]["code"].as_str().unwrap().to_owned());
        (file.clone(), codes.collect::<Vec<_>>())
    });
    let expected = OUTCOME
        .lints
        .iter()
        .map(|lint| (format!("src/{lint}.rs"), vec![format!("contract::{lint}")]));
    assert_eq!(codes.collect::<BTreeMap<_, _>>(), expected.collect());
}

#[test]
fn mended_code_passes_the_checker_and_the_build() {
    let Outcome {
        mended,
        mended_build,
        ..
    } = &*OUTCOME;
    assert!(
        mended.status == 0 && mended.stderr.ends_with("no findings\n"),
        "{}",
        mended.stderr
    );
    assert_eq!(mended_build.status, 0, "{}", mended_build.stderr);
}

#[test]
fn the_build_refuses_exactly_the_lints_that_say_so() {
    let errors = &OUTCOME.faulty_build.stderr;
    assert_ne!(OUTCOME.faulty_build.status, 0);
    for (lint, explanation) in OUTCOME.lints.iter().zip(&OUTCOME.explanations) {
        let claimed = explanation.contains("It also fails `cargo check`");
        assert_eq!(
            errors.contains(&format!("{lint}.rs")),
            claimed,
            "{lint}:\n{errors}"
        );
    }
}

#[test]
fn a_second_run_and_a_saved_manifest_give_the_same_findings() {
    assert_eq!(OUTCOME.again.diagnostics(), OUTCOME.faulty.diagnostics());
    assert_eq!(
        OUTCOME.from_file.diagnostics(),
        OUTCOME.faulty.diagnostics()
    );
    assert!(
        !OUTCOME.again.stderr.contains("Compiling"),
        "{}",
        OUTCOME.again.stderr
    );
}
