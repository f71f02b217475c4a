//! The text of the generated projects, filled in from `templates/`.

#[derive(Clone, Copy, Debug)]
pub enum Library {
    Ours,
    Bevy,
}

macro_rules! template {
    ($library:expr, $file:literal) => {
        match $library {
            Library::Ours => include_str!(concat!("../../templates/ours/", $file)),
            Library::Bevy => include_str!(concat!("../../templates/bevy/", $file)),
        }
    };
}

/// Our crates are taken by their path, which cargo would build incrementally: slower the first time.
/// It never does so for what comes from git or a registry, as a user's copy and Bevy do.
const AS_IF_INSTALLED: &str = "[profile.dev.package.\"*\"]\nincremental = false";

pub fn cargo_toml(library: Library, name: &str) -> String {
    let dependency = match library {
        Library::Ours => r#"ecs-runtime = { path = "../../../../ecs-runtime" }"#,
        Library::Bevy => r#"bevy_ecs = "0.20""#,
    };
    format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n{dependency}\n\n{AS_IF_INSTALLED}\n\n[workspace]\n"
    )
}

pub fn minimal(library: Library) -> &'static str {
    template!(library, "minimal.rs.in")
}

/// A line of the template that holds `@N` is repeated for each archetype.
pub fn main(library: Library, archetypes: usize) -> String {
    let lines = template!(library, "main.rs.in").lines().flat_map(|line| {
        let copies = if line.contains("@N") { archetypes } else { 1 };
        (0..copies).map(move |kind| line.replace("@N", &kind.to_string()) + "\n")
    });
    lines.collect()
}

/// One archetype with its 4 components and 6 systems. It shares two of the next one's components.
pub fn module(library: Library, kind: usize, archetypes: usize, edits: usize) -> String {
    template!(library, "module.rs.in")
        .replace("@EDIT", &"\n        heat.0 += 1.0;".repeat(edits))
        .replace("@NEXT", &((kind + 1) % archetypes).to_string())
        .replace("@N", &kind.to_string())
}
