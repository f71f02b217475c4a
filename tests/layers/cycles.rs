//! The top-level modules of the macros, the checker and the model form no import cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::{files_in, repository};

/// Each crate, with the one group of its modules that may import each other.
const CRATES: [(&str, &[&str]); 3] = [
    ("contract-check", &[]),
    ("contracts-macros", &[]),
    (
        "contracts-model",
        &["descriptor", "rules", "verify", "words"],
    ),
];

/// For each top-level module, the names that it takes from the crate's root.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// What a file says outside its tests, comments and strings.
#[derive(Default)]
struct Scan {
    /// The first name of each path that starts at the crate's root.
    from_root: BTreeSet<String>,
    /// The modules declared as `#[cfg(test)] mod name;`.
    test_modules: Vec<String>,
}

impl Scan {
    /// The source is `depth` modules below the root.
    fn new(source: &str, depth: usize) -> Self {
        let mut scan = Self::default();
        scan.read(source.parse().unwrap(), depth);
        scan
    }

    fn read(&mut self, tokens: TokenStream, depth: usize) {
        let tokens = Vec::from_iter(tokens);
        let words: Vec<_> = tokens.iter().map(word).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let to_root = ["super", ":", ":"].repeat(depth.max(1));
        let mut at = 0;
        while at < tokens.len() {
            let (before, rest) = words.split_at(at);
            if rest.starts_with(&["#", "[cfg(test)]"]) {
                let end = rest.iter().position(|word| matches!(*word, ";" | "{}"));
                let item = &rest[..end.map_or(rest.len(), |end| end + 1)];
                if let [.., "mod", name, ";"] = item {
                    self.test_modules.push((*name).to_owned());
                }
                at += item.len();
                continue;
            }
            if rest.starts_with(&["crate", ":", ":"]) {
                self.add_first_names(&tokens[at + 3]);
            } else if rest.starts_with(&to_root) {
                self.add_first_names(&tokens[at + to_root.len()]);
            } else if let TokenTree::Group(group) = &tokens[at] {
                let is_module = matches!(before, [.., "mod", _]);
                self.read(group.stream(), depth + usize::from(is_module));
            }
            at += 1;
        }
    }

    /// `next` follows the path to the root: a name, or a list of paths in braces.
    fn add_first_names(&mut self, next: &TokenTree) {
        let paths = match next {
            TokenTree::Group(list) => Vec::from_iter(list.stream()),
            name => vec![name.clone()],
        };
        let paths = paths.split(|token| word(token) == ",");
        self.from_root
            .extend(paths.filter_map(|path| path.first().map(word)));
    }
}

/// The token as text, without spaces, and without what is inside braces.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{}".to_owned(),
        other => other.to_string().replace(' ', ""),
    }
}

fn imports(source_folder: &Path) -> Imports {
    let (mut scans, mut test_modules) = (Vec::new(), Vec::new());
    for file in files_in(source_folder) {
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let mut module = file.strip_prefix(source_folder).unwrap().with_extension("");
        if module.ends_with("mod") || module == Path::new("lib") || module == Path::new("main") {
            module.pop();
        }
        let scan = Scan::new(&fs::read_to_string(&file).unwrap(), module.iter().count());
        test_modules.extend(scan.test_modules.iter().map(|name| module.join(name)));
        scans.push((module, scan));
    }
    let mut imports = Imports::new();
    for (module, scan) in scans {
        if let Some(top) = module.iter().next()
            && !test_modules.iter().any(|test| module.starts_with(test))
        {
            let top = top.to_str().unwrap().to_owned();
            imports.entry(top).or_default().extend(scan.from_root);
        }
    }
    imports
}

/// The imports that lie on a cycle, as the importer and the imported.
fn on_cycles(imports: &Imports) -> Vec<(&str, &str)> {
    let reaches = |from: &String, to: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(module) = pending.pop() {
            if seen.insert(module) {
                pending.extend(imports.get(module).into_iter().flatten());
            }
        }
        seen.contains(to)
    };
    let all = imports
        .iter()
        .flat_map(|(user, all)| all.iter().map(move |used| (user, used)));
    all.filter(|(user, used)| user != used && reaches(used, user))
        .map(|(user, used)| (user.as_str(), used.as_str()))
        .collect()
}

#[test]
fn modules_form_no_cycle() {
    let mut found = Vec::new();
    for (folder, group) in CRATES {
        let imports = imports(&repository().join(folder).join("src"));
        assert!(
            imports.values().flatten().count() > 5,
            "{folder} was not read"
        );
        for (user, used) in on_cycles(&imports) {
            if !(group.contains(&user) && group.contains(&used)) {
                found.push(format!("{folder}: `{user}` imports `{used}`, on a cycle"));
            }
        }
        // Such a name could come from any module, and so hide a cycle.
        for (user, all) in &imports {
            for name in all.iter().filter(|name| !imports.contains_key(*name)) {
                found.push(format!("{folder}: `{user}` takes `{name}` from the root"));
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_way_to_import_is_seen() {
    let source = r#"
        use crate::a::A;
        use crate::{b, c::{not_this, C}};
        use super::super::d;
        use super::sibling;
        /// [`crate::in_a_comment`]
        pub(crate) fn f() { crate::e::f("crate::in_a_string") }
        #[cfg(test)] mod tests { use crate::in_a_test; }
        #[cfg(test)] mod samples;
        mod inner { use super::super::uncle; use super::super::super::f; }
    "#;
    let scan = Scan::new(source, 2);
    assert_eq!(
        Vec::from_iter(scan.from_root),
        ["a", "b", "c", "d", "e", "f"]
    );
    assert_eq!(scan.test_modules, ["samples"]);
}

#[test]
fn a_long_cycle_is_seen() {
    let imports = [("a", "b"), ("b", "c"), ("c", "a"), ("d", "a"), ("e", "e")];
    let graph = imports.map(|(user, used)| (user.to_owned(), BTreeSet::from([used.to_owned()])));
    assert_eq!(on_cycles(&graph.into()), imports[..3]);
}
