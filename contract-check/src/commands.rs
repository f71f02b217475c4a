//! What each command does, from the arguments to the exit status.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use contracts_model::lints::{CONTRACT_DRIFT, Level, Lint};

use crate::cli::{Cli, Command, Format};
use crate::levels::{Levels, is_set, level_of};
use crate::lock::{self, Lock};
use crate::report::{Reporter, print};
use crate::subject::{self, Coverage, Subject};
use crate::survey::Survey;
use crate::wording::{count, list};
use crate::workspace::Workspace;
use crate::{explore, extract, input, lints};

const DENIED: u8 = 1;
const COULD_NOT_CHECK: u8 = 2;

pub fn run(cli: &Cli) -> ExitCode {
    // A subcommand's standard output is its own.
    let format = match cli.command {
        Some(_) => Format::Human,
        None => cli.message_format,
    };
    let mut reporter = Reporter::new(format, cli);
    dispatch(cli, &mut reporter).unwrap_or_else(|error| {
        reporter.fail(&error);
        ExitCode::from(COULD_NOT_CHECK)
    })
}

fn dispatch(cli: &Cli, reporter: &mut Reporter) -> Result<ExitCode> {
    if cli.list {
        print(&lints::table())?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(name) = &cli.explain {
        print(&lints::manual(lints::named(name)?))?;
        return Ok(ExitCode::SUCCESS);
    }
    let flags = Levels::from_flags(&cli.levels)?;
    let workspace = Workspace::open(cli)?;
    reporter.enter(&workspace);
    let subject = load(cli, &workspace, reporter)?;
    let survey = Survey::new(&subject);
    match &cli.command {
        None => return check(&survey, &workspace, &flags, reporter),
        Some(Command::Show { name }) => print(&explore::show(&survey, name)?)?,
        Some(Command::Why { system, archetype }) => {
            print(&explore::why(&survey, system, archetype)?)?;
        }
        Some(Command::Graph { format, only }) => print(&explore::graph(&survey, *format, *only))?,
        Some(Command::Lock) => write_lock(&survey, &workspace, reporter)?,
        Some(Command::Manifest) => print(&subject.to_json())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn load(cli: &Cli, workspace: &Workspace, reporter: &mut Reporter) -> Result<Subject> {
    let Some(file) = &cli.from else {
        let subject = extract::extract(cli, workspace, reporter)?;
        ensure!(
            !subject.program.manifests.is_empty(),
            "there is nothing to check: the selected targets have no `#[manifest]`\n\
             help: a library's archetypes and systems are judged in the worlds that use them; \
             select one with --workspace, --package, --examples or --features"
        );
        return Ok(subject);
    };
    let text = input::read_text(file, subject::SIZE_LIMIT)?;
    let file = file.display();
    let subject = Subject::from_json(&text).with_context(|| format!("could not use {file}"))?;
    ensure!(
        !subject.program.manifests.is_empty(),
        "there is nothing to check: `manifests` is empty in {file}"
    );
    Ok(subject)
}

fn check(
    survey: &Survey<'_>,
    workspace: &Workspace,
    flags: &Levels,
    reporter: &mut Reporter,
) -> Result<ExitCode> {
    let lock = read_lock(workspace)?;
    let sources = |file: &str| {
        let mut sources = workspace.levels_for(file);
        sources.push(flags);
        sources
    };
    let level = |lint: &Lint, file: &str| level_of(lint, &sources(file));
    let findings = lints::run(survey, lock.as_ref()).into_iter();
    let findings = findings.map(|each| (level(each.lint, &each.primary.place.file), each));
    let findings = findings.filter(|(level, _)| *level != Level::Allow);
    let findings = lints::join(findings.collect());
    // Whoever sets this lint's level means there to be a lock.
    let mut manifests = survey.program.manifests.iter();
    let expects_lock = manifests.any(|each| is_set(CONTRACT_DRIFT, &sources(&each.item.file)));
    let is_on = |lint: &Lint, file: &str| level(lint, file) != Level::Allow;
    let skipped = lints::skipped(survey, lock.as_ref(), expects_lock, is_on);
    let errors = findings.iter().filter(|each| each.0 == Level::Deny).count();
    reporter.findings(&findings, &skipped, workspace, errors == 0)?;
    reporter.status("Checked", &summary(survey, errors, findings.len() - errors));
    Ok(ExitCode::from(if errors == 0 { 0 } else { DENIED }))
}

fn summary(survey: &Survey<'_>, errors: usize, warnings: usize) -> String {
    let worlds = || survey.worlds.iter();
    let outcome = match (errors, warnings) {
        (0, 0) => "no findings".to_owned(),
        (0, _) => count(warnings, "warning"),
        (_, 0) => count(errors, "error"),
        _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    };
    let names = list(worlds().map(|world| world.name), "and");
    let archetypes = count(worlds().map(|it| it.archetypes.len()).sum(), "archetype");
    let systems = count(worlds().map(|it| it.systems.len()).sum(), "system");
    format!("{names} ({archetypes}, {systems}): {outcome}")
}

fn read_lock(workspace: &Workspace) -> Result<Option<Lock>> {
    let path = workspace.root.join(lock::FILE);
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let lock = Lock::parse(&input::read_text(&path, lock::SIZE_LIMIT)?);
    lock.map(Some)
        .with_context(|| format!("could not use {}", path.display()))
}

fn salvage_lock(lock: &mut Lock, path: &Path, coverage: &Coverage) -> Result<()> {
    if coverage.unchecked_crates.is_empty() {
        return Ok(());
    }
    let text = input::read_text(path, lock::SIZE_LIMIT)
        .context("it may have entries of targets that were not selected: mend or delete it")?;
    lock.salvage(&text, coverage)
}

fn write_lock(survey: &Survey<'_>, workspace: &Workspace, reporter: &Reporter) -> Result<()> {
    let path = workspace.root.join(lock::FILE);
    let mut lock = Lock::of(survey);
    match read_lock(workspace) {
        Ok(Some(old)) => lock.keep_unchecked(old, survey.coverage),
        Ok(None) => {}
        Err(error) if error.is::<lock::OtherVersion>() => return Err(error),
        // Writing the file again is the way out of a merge conflict.
        Err(error) => {
            salvage_lock(&mut lock, &path, survey.coverage)
                .with_context(|| format!("could not replace the damaged {}", path.display()))?;
            reporter.status("Replacing", &format!("a damaged file: {error}"));
        }
    }
    let draft = path.with_extension(format!("lock.{}", std::process::id()));
    std::fs::write(&draft, lock.to_text())
        .and_then(|()| std::fs::rename(&draft, &path))
        .inspect_err(|_| drop(std::fs::remove_file(&draft)))
        .with_context(|| format!("could not write {}", path.display()))?;
    reporter.status("Wrote", &path.display().to_string());
    Ok(())
}
