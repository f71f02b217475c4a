//! `cargo xtask readers`: has DuckDB, Polars and pyarrow read history folders.
//!
//! It runs the manual's queries on the city's history, and checks the answers against the live
//! world and against the manual. It also joins on a relation, and checks that the columns are still
//! those of the city's first release. Then `readers.py` reads a folder whose contracts changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, root};

const PACKAGES: [&str; 3] = ["duckdb==2.0.1", "polars==2.2.0", "pyarrow==27.0.0"];
const MANUAL: &str = "docs/history.md";
const PRINT_ROWS: &str = "import sys, duckdb
for row in duckdb.sql(sys.argv[1]).fetchall(): print(*row, sep=',')";

/// The manual's count, of those citizens whose home is in the table. A relation never dangles, so
/// the join must lose nobody.
const JOIN: &str = "SELECT citizenstatus__value AS status, count(*)
FROM 'run/citizen/*.parquet' AS citizen
JOIN 'run/residential/*.parquet' AS home
  ON citizen.residency__value = home.entity_id AND citizen.tick = home.tick
WHERE citizen.tick = 60 AND citizen.is_active AND home.is_active
GROUP BY status
ORDER BY status";

/// Each table's columns, with their types.
const COLUMNS: &str = "SELECT DISTINCT parse_path(file_name)[-2], name, type, converted_type
FROM parquet_schema('run/*/*.parquet')
ORDER BY ALL";

/// Holds a `run` that the first release recorded.
const RELEASED: &str = "examples/city/tests/city/version-1";

pub fn run() -> Result<()> {
    let target = shell::target();
    let scratch = target.join("readers");
    let python = install(&scratch.join("venv"))?;
    check_city(&python, &target, &emptied(scratch.join("city"))?)?;
    check_changes(&python, &emptied(scratch.join("changes"))?)
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn check_changes(python: &Path, scratch: &Path) -> Result<()> {
    let mut record = cargo("test --workspace --test history export::after_every_change");
    shell::run(record.env("HISTORY_KEEP", scratch))?;
    let arguments = ["xtask/src/readers.py", MANUAL].map(|path| root().join(path));
    shell::run(Command::new(python).args(arguments).current_dir(scratch))
}

fn check_city(python: &Path, target: &Path, scratch: &Path) -> Result<()> {
    // With a test selected, the features are those of `cargo test --workspace`, whose build of
    // Arrow this then shares.
    shell::run(&mut cargo("build --workspace --bin city --test city"))?;
    let city = |ticks| {
        let mut city = Command::new(target.join("debug/city"));
        output(
            city.args(["--history", "run", "--ticks", ticks])
                .current_dir(scratch),
        )
    };
    // In two runs, so that the table has two files.
    city("25")?;
    let live = census(&city("35")?).context("the city printed no census")?;

    let manual = fs::read_to_string(root().join(MANUAL))?.replace('\r', "");
    let query = |sql: &str, folder: &Path| {
        let mut python = Command::new(python);
        output(python.args(["-c", PRINT_ROWS, sql]).current_dir(folder))
    };
    let answer = query(block(&manual, "sql")?, scratch)?;
    ensure!(
        answer == live,
        "DuckDB counts\n{answer}but the live world has\n{live}"
    );
    ensure!(
        answer == block(&manual, "csv")?,
        "{MANUAL} should show\n{answer}"
    );
    let joined = query(JOIN, scratch)?;
    ensure!(
        joined == live,
        "joined to their homes, DuckDB counts\n{joined}but the live world has\n{live}"
    );
    let columns = query(COLUMNS, scratch)?;
    let released = query(COLUMNS, &root().join(RELEASED))?;
    ensure!(
        columns == released,
        "the city records the columns\n{columns}but its users' SQL expects\n{released}"
    );
    let (_, polars) = manual
        .split_once("### Polars")
        .context("the manual has no section on Polars")?;
    let script = ["-c", block(polars, "python")?];
    let homes = output(Command::new(python).args(script).current_dir(scratch))?;
    ensure!(
        homes == block(polars, "text")?,
        "{MANUAL} should show\n{homes}"
    );
    println!("DuckDB agrees with the live world:\n{answer}");
    Ok(())
}

/// Gives the Python of a virtual environment that has the readers.
fn install(venv: &Path) -> Result<PathBuf> {
    let (system, own) = match cfg!(windows) {
        true => ("python", "Scripts/python.exe"),
        false => ("python3", "bin/python"),
    };
    let python = venv.join(own);
    if !python.exists() {
        shell::run(Command::new(system).args(["-m", "venv"]).arg(venv))?;
    }
    let pip = [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
    ];
    shell::run(Command::new(&python).args(pip).args(PACKAGES))?;
    Ok(python)
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("could not start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} ended with {}",
        output.status
    );
    Ok(String::from_utf8(output.stdout)?.replace('\r', ""))
}

/// The city's last line, `.. population 9: 1 at school, 5 employed, ..`, as the query's rows.
fn census(printed: &str) -> Option<String> {
    let (_, counts) = printed.lines().last()?.split_once(": ")?;
    let row = |(status, words): (&str, &str)| {
        let count = counts
            .split(", ")
            .find_map(|part| part.strip_suffix(words))?;
        Some(format!("{status},{count}\n"))
    };
    let statuses = [
        ("AtSchool", " at school"),
        ("Employed", " employed"),
        ("Retired", " retired"),
        ("Unemployed", " unemployed"),
    ];
    statuses.into_iter().map(row).collect()
}

/// The first code block in this language.
fn block<'a>(page: &'a str, language: &str) -> Result<&'a str> {
    let rest = page.split_once(&format!("```{language}\n"));
    let code = rest.and_then(|(_, rest)| rest.split_once("```"));
    Ok(code
        .with_context(|| format!("{MANUAL} has no {language} block"))?
        .0)
}
