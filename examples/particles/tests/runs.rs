//! The program, run as a user would.

use std::process::Command;

fn run(arguments: &str) -> Vec<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_particles"));
    let output = command.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn it_moves_a_million_particles_and_prints_its_rate() {
    let lines = run("--ticks 1");
    assert!(
        lines[0].starts_with("1000000 particles after 1 ticks"),
        "{lines:?}"
    );
    assert!(
        lines[1].contains("million particle updates a second"),
        "{lines:?}"
    );
}

#[test]
fn some_bounce_and_the_thread_count_changes_nothing() {
    let [one, three] =
        [1, 3].map(|threads| run(&format!("--particles 3000 --ticks 150 --threads {threads}")));
    assert_eq!(one[0], three[0]);
    // The fastest particle stops rising after 61 ticks, so any that rise now have bounced.
    let rising: u32 = one[0].split(' ').nth(5).unwrap().parse().unwrap();
    assert!((1..3000).contains(&rising), "{one:?}");
}
