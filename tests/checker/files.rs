//! The files that the checker reads: a saved manifest, and `contracts.lock`.

use std::fs::File;

use crate::fixture::{Fixture, repository};

#[test]
fn a_manifest_is_linted_without_a_workspace_or_sources() {
    let fixture = Fixture::with_sample("alone");
    fixture.edit("space.json", ("\"unread_message\"", "\"stale_waiver\""));
    // Outside this repository, whose own workspace cargo would find.
    let folder = std::env::temp_dir().join(format!("contract-check-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let saved = format!(
        "\u{feff}{}",
        fixture.read("space.json").replace('\n', "\r\n")
    );
    let alone = Fixture {
        checkout: folder.clone(),
        root: folder.clone(),
    };
    alone.write("space.json", saved);
    let (human, json) = (
        alone.check("--from space.json"),
        alone.check("--from space.json --message-format json"),
    );
    std::fs::remove_dir_all(folder).unwrap();
    human
        .ends(0)
        .finds(&["unread_message"])
        .says("--> src/main.rs:");
    let first = cargo_metadata::Message::parse_stream(json.stdout.as_bytes()).next();
    assert!(matches!(
        first,
        Some(Ok(cargo_metadata::Message::CompilerMessage(_)))
    ));
}

#[test]
fn a_bad_manifest_is_refused_with_its_cause() {
    let fixture = Fixture::with_sample("refused");
    let sample = fixture.read("space.json");
    let mut cyclic: serde_json::Value = serde_json::from_str(&sample).unwrap();
    cyclic["archetypes"][0]["parents"] = serde_json::json!([1]);
    for (content, cause) in [
        (String::new(), "not manifest JSON"),
        (sample[..sample.len() / 2].to_owned(), "EOF while parsing"),
        (
            sample.replacen("\"version\": 1", "\"version\": 3", 1),
            "manifest version 3",
        ),
        (
            sample.replacen("\"tracked\"", "\"traced\"", 1),
            "missing field `tracked` at line",
        ),
        (cyclic.to_string(), "extends itself"),
    ] {
        fixture.write("bad.json", content);
        fixture
            .check("--from bad.json")
            .ends(2)
            .says("bad.json")
            .says(cause);
    }
    File::create(fixture.root.join("bad.json"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    fixture
        .check("--from bad.json")
        .ends(2)
        .says("larger than the limit of 64 MiB");
}

#[test]
fn a_lock_is_written_read_and_never_ignored() {
    let fixture = Fixture::with_sample("lock");
    let (check, lock) = (
        || fixture.check("--from space.json"),
        || fixture.check("lock --from space.json"),
    );
    lock().ends(0).says("Wrote");
    let written = fixture.read("contracts.lock");
    let sample =
        std::fs::read_to_string(repository().join("contract-check/samples/contracts-v1.lock"));
    assert_eq!(written, sample.unwrap().replace("\r\n", "\n"));

    fixture.write(
        "contracts.lock",
        format!("\u{feff}{}", written.replace('\n', "\r\n")),
    );
    check().ends(0).finds(&[]);
    fixture.write("contracts.lock", written.replace("\"Wreck\",", ""));
    check()
        .ends(1)
        .finds(&["contract_drift"])
        .says("now also matches `Wreck`");

    fixture.write("contracts.lock", format!("<<<<<<< HEAD\n{written}"));
    check().ends(2).says("a merge conflict");
    lock().ends(0).says("Replacing");
    assert_eq!(fixture.read("contracts.lock"), written);

    fixture.write("contracts.lock", "version = 2");
    check().ends(2).says("has version 2");
    lock().ends(2);
    assert_eq!(fixture.read("contracts.lock"), "version = 2");
    File::create(fixture.root.join("contracts.lock"))
        .unwrap()
        .set_len((16 << 20) + 1)
        .unwrap();
    check().ends(2).says("larger than the limit of 16 MiB");
}

#[test]
fn a_merge_conflict_loses_nothing_of_an_unselected_target() {
    let fixture = Fixture::with_sample("conflict");
    fixture.edit(
        "space.json",
        (
            "\"unchecked_crates\": []",
            "\"unchecked_crates\": [\"server\"]",
        ),
    );
    let lock = || fixture.check("lock --from space.json");
    lock().ends(0);
    let server = "\n[matches.\"server::Server\".patrol]\nguards = [\"Guard\"]\n";
    let whole = fixture
        .read("contracts.lock")
        .replace("version = 1\n", &format!("version = 1\n{server}"));
    let conflict = |line: &str| {
        let sides = format!(
            "<<<<<<< HEAD\n{line}\n||||||| base\nold = []\n=======\nnew = []\n>>>>>>> theirs"
        );
        whole.replace(line, &sides).replace('\n', "\r\n")
    };

    fixture.write("contracts.lock", conflict("each = [\"Ship\"]"));
    lock().ends(0).says("Replacing");
    assert_eq!(fixture.read("contracts.lock"), whole);
    fixture
        .check("--from space.json")
        .ends(0)
        .says("Skipped `contract_drift` for `server::Server`");

    for unclear in [
        conflict("guards = [\"Guard\"]"),
        format!("{whole}\n[broken"),
    ] {
        fixture.write("contracts.lock", &unclear);
        lock()
            .ends(2)
            .says("what it says of `server::Server`")
            .says("--workspace");
        assert_eq!(fixture.read("contracts.lock"), unclear);
    }
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let fixture = Fixture::with_sample("names");
    fixture
        .check("show Shp --from space.json")
        .ends(2)
        .says("did you mean `Ship`?");
    fixture
        .check("why advanse Ship --from space.json")
        .ends(2)
        .says("no system called `advanse`");
    let shown = |name: &str| {
        fixture
            .check(&format!("show {name} --from space.json"))
            .ends(0)
            .stdout
    };
    assert_eq!(shown("space::Ship"), shown("Ship"));
    assert!(
        shown("Wind").contains("blow  reads it") && shown("Loss").contains("break_up  writes it")
    );
    let dot = fixture
        .check("graph --format dot --from space.json")
        .ends(0)
        .stdout;
    assert!(
        dot.starts_with("digraph") && dot.matches(" -> ").count() == 6,
        "{dot}"
    );
}
