//! The macros are at home in any crate.
//!
//! Each cell of the matrix is the whole surface example, written in one [`Form`] and put in one
//! [`Setting`]. Every cell must build without a warning, pass the example's own assertions, and have
//! the manifest of the example as it is written, positions aside.

mod forms;
mod manifest;
mod places;
mod settings;
mod source;
mod workspace;

use serde_json::Value;

use crate::forms::Form;
use crate::settings::Setting;
use crate::workspace::Workspace;

const EXAMPLE: &str = include_str!("../../examples/surface/src/main.rs");

/// The example as it is written.
const ORIGINAL: (Form, Setting) = (Form::Direct, Setting::PLAIN);

/// Checks the cells against each other, and returns the manifest that they share.
fn check(name: &str, features: &[&str], cells: &[(Form, Setting)]) -> Value {
    let workspace = Workspace::new(name);
    let (mut with_std, mut no_std) = (String::new(), String::from(settings::NO_STD));
    let (mut modules, mut calls) = (Vec::new(), String::new());
    for (form, setting) in cells {
        let (library, root) = match setting.no_std {
            true => ("no_std", &mut no_std),
            false => ("with_std", &mut with_std),
        };
        let module = format!("{}_{}", form.name(), setting.name);
        *root += &format!("pub mod {module};\n");
        let source = setting.surround(&form.rewrite(&setting.annotate(EXAMPLE)));
        workspace.write(&format!("{library}/src/{module}.rs"), &source);
        calls += &format!("{library}::{module}::run().unwrap(); println!(\"{module}\");\n");
        modules.push(format!("{library}::{module}::"));
    }
    workspace.write("with_std/src/lib.rs", &with_std);
    workspace.write("no_std/src/lib.rs", &no_std);
    workspace.write("game/src/main.rs", &format!("fn main() {{\n{calls}}}\n"));
    workspace.packages(&["with_std", "no_std"], features);

    // Only the lints that a cell forbids: the rest of clippy would judge how it was generated.
    workspace.cargo("clippy --workspace --message-format=short -- -D warnings -A clippy::all");
    assert_eq!(workspace.cargo("run").lines().count(), cells.len());

    let program = workspace.manifest();
    let expected = manifest::of_module(&program, &modules[0]);
    assert_eq!(expected["systems"].as_array().unwrap().len(), 11);
    for module in &modules {
        assert_eq!(manifest::of_module(&program, module), expected, "{module}");
    }
    expected
}

/// Each setting alone, and each form in all the settings that can hold together.
#[test]
fn every_form_and_setting_gives_the_same_program() {
    let settings = Setting::EACH.map(|setting| (Form::Direct, setting));
    let forms = Form::EACH.map(|form| (form, Setting::STRICTEST));
    let deprecated = (Form::Meta, Setting::DEPRECATED);
    let cells = [&[ORIGINAL, deprecated], &settings[..], &forms[..]].concat();
    check("matrix", &[], &cells);
}

#[test]
#[ignore = "builds the runtime once for each feature, and Arrow: `cargo xtask ci` runs it"]
fn every_feature_gives_the_same_program() {
    let expected = check("no-feature", &[], &[ORIGINAL]);
    let cells = [
        ORIGINAL,
        (Form::Meta, Setting::DEPRECATED),
        (Form::OuterType, Setting::STRICTEST),
    ];
    for feature in ["parallel", "serde", "tracing", "history"] {
        assert_eq!(check(feature, &[feature], &cells), expected, "{feature}");
    }
}
