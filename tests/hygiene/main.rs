//! The macros are at home in any crate.
//!
//! Each cell of the matrix is a whole [`Example`], written in one [`Form`] and put in one
//! [`Setting`]. Every cell must build without a warning, pass the example's own assertions, and have
//! the manifest of the example as it is written, positions aside.

mod examples;
mod forms;
mod manifest;
mod places;
mod settings;
mod source;
mod workspace;

use serde_json::Value;

use crate::examples::Example;
use crate::forms::Form;
use crate::settings::Setting;
use crate::workspace::Workspace;

/// An example as it is written.
const ORIGINAL: (Form, Setting) = (Form::Direct, Setting::PLAIN);

/// Checks the cells of each example against each other, and returns the manifest that they share.
fn check(name: &str, features: &[&str], cells: &[(Form, Setting)]) -> [Value; 2] {
    let workspace = Workspace::new(name);
    let (mut with_std, mut no_std) = (String::new(), String::from(settings::NO_STD));
    let mut calls = String::new();
    let mut write = |example: &Example, (form, setting): (Form, Setting)| {
        let (library, root) = match setting.no_std {
            true => ("no_std", &mut no_std),
            false => ("with_std", &mut with_std),
        };
        let module = format!("{}_{}_{}", example.name, form.name(), setting.name);
        *root += &format!("pub mod {module};\n");
        let source = setting.surround(example, &form.rewrite(&setting.annotate(example.source)));
        workspace.write(&format!("{library}/src/{module}.rs"), &source);
        calls += &format!("{library}::{module}::run().unwrap(); println!(\"{module}\");\n");
        format!("{library}::{module}::")
    };
    let examples = Example::EACH.map(|example| {
        let modules = Vec::from_iter(cells.iter().map(|&cell| write(&example, cell)));
        (example, modules)
    });
    workspace.write("with_std/src/lib.rs", &with_std);
    workspace.write("no_std/src/lib.rs", &no_std);
    workspace.write("game/src/main.rs", &format!("fn main() {{\n{calls}}}\n"));
    workspace.packages(&["with_std", "no_std"], features);

    // Only the lints that a cell forbids: the rest of clippy would judge how it was generated.
    workspace.cargo("clippy --workspace --message-format=short -- -D warnings -A clippy::all");
    assert_eq!(
        workspace.cargo("run").lines().count(),
        examples.len() * cells.len()
    );

    let program = workspace.manifest();
    examples.map(|(example, modules)| {
        let expected = manifest::of_module(&program, &modules[0]);
        assert_eq!(
            expected["systems"].as_array().unwrap().len(),
            example.systems
        );
        for module in &modules {
            assert_eq!(manifest::of_module(&program, module), expected, "{module}");
        }
        expected
    })
}

/// Each setting alone, and each form in all the settings that can hold together.
#[test]
#[ignore = "takes most of a minute: `cargo xtask ci` runs it"]
fn every_form_and_setting_gives_the_same_program() {
    let settings = Setting::EACH.map(|setting| (Form::Direct, setting));
    let forms = Form::EACH.map(|form| (form, Setting::STRICTEST));
    let deprecated = (Form::Meta, Setting::DEPRECATED);
    let cells = [&[ORIGINAL, deprecated], &settings[..], &forms[..]].concat();
    check("matrix", &[], &cells);
}

#[test]
#[ignore = "builds the runtime once for each feature: `cargo xtask ci` runs it"]
fn every_feature_gives_the_same_program() {
    let expected = check("no-feature", &[], &[ORIGINAL]);
    let cells = [
        ORIGINAL,
        (Form::Meta, Setting::DEPRECATED),
        (Form::OuterType, Setting::STRICTEST),
    ];
    // `history` would build Arrow once more. To the macros it is the same as `save`.
    for feature in ["parallel", "serde", "tracing", "save"] {
        assert_eq!(check(feature, &[feature], &cells), expected, "{feature}");
    }
}
