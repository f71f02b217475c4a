use defence::waves::Waves;

const FILE: &str = "\
[
    (
        rest: 5,
        groups: [
            (
                breed: Grunt,
                count: 8,
                health: 25,
                gap: 1.5 // No comma.

            ),
        ],
    ),
]";

#[test]
fn each_mistake_is_named_with_its_line() {
    let groups = &FILE[FILE.find("groups").unwrap()..FILE.rfind("    ),").unwrap()];
    for (right, wrong, line, words) in [
        ("rest: 5", "rest: -1", 3, "`rest` must be from 0 to 600, and is -1"),
        ("rest: 5", "rest: NaN", 3, "and is NaN"),
        ("count: 8", "count: 0", 7, "`count` must be from 1 to 500, and is 0"),
        ("count: 8", "count: -8", 7, "`count` must be from 1 to 500, and is -8"),
        ("count: 8", "count: 8.5", 7, "`count` must be a whole number, and is 8.5"),
        ("count: 8", "count: 5000000000", 7, "`count` must be from 1 to 500"),
        ("health: 25", "health: 0", 8, "`health` must be from 1"),
        ("gap: 1.5", "gap: 0", 9, "`gap` must be from 0.02 to 60"),
        ("gap: 1.5", "gap: 1,5", 9, "invalid std identifier \"5\""),
        (groups, "groups: []\n", 4, "the number of groups must be from 1"),
        (FILE, "\n[]", 2, "the number of waves must be from 1"),
        ("Grunt", "Grnut", 6, "`Grunt`, `Runner`, `Brute`, or `Boss`"),
        ("health", "helth", 8, "`helth`"),
        ("health: 25,", "count: 25,", 8, "duplicate field named `count`"),
        ("health: 25,", "", 11, "missing field named `health`"),
        ("count: 8,", "count: 8", 8, "Expected comma\n   7 | "),
        ("count: 8", "count = 8", 7, "Expected colon"),
        ("count: 8", "count: \"8\"", 7, "Expected float"),
    ] {
        for newline in ["\n", "\r\n", "\r"] {
            let text = FILE.replace(right, wrong).replace('\n', newline);
            let error = Waves::parse("mine.ron", &text).unwrap_err();
            let quoted = text.split(newline).nth(line - 1).unwrap();
            assert!(error.starts_with(&format!("mine.ron:{line}:")), "{wrong}: {error}");
            assert!(error.contains(words) && error.contains(quoted), "{wrong}: {error}");
        }
    }
}

#[test]
fn groups_set_out_in_turn() {
    let groups =
        "(breed: Brute, count: 2, health: 1, gap: 1), (breed: Boss, count: 1, health: 2, gap: 1)";
    let waves = Waves::parse("mine.ron", &format!("[(rest: 0, groups: [{groups}])]")).unwrap();
    let health = [0, 1, 2, 3].map(|sent| waves[0].group_of(sent).map(|group| group.health));
    assert_eq!(health, [Some(1), Some(1), Some(2), None]);
}
