//! The import table of `docs/architecture.md`, and that imports go one way.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{
    ItemMod, ItemUse, UseTree,
    visit::{self, Visit},
};

/// A module's path from the crate's root, such as `app::link::queue`.
type Module = String;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

struct Source {
    module: Module,
    /// Every path that it names: ours from the crate's root, and others as written.
    paths: Vec<String>,
    is_async: bool,
}

impl Source {
    fn parse(module: &str, text: &str) -> Self {
        let mut source = Self {
            module: module.into(),
            paths: Vec::new(),
            is_async: false,
        };
        source.visit_file(&syn::parse_file(text).unwrap());
        source
    }

    fn note(&mut self, words: &[String]) {
        let mut own: Vec<_> = self.module.split("::").collect();
        let ups = words.iter().take_while(|word| *word == "super").count();
        own.truncate(own.len().saturating_sub(ups));
        let from_here = |rest: &[String]| {
            [&["crate"], &own[..], &[&rest.join("::")]]
                .concat()
                .join("::")
        };
        match words[0].as_str() {
            "super" => self.paths.push(from_here(&words[ups..])),
            "self" => self.paths.push(from_here(&words[1..])),
            "crate" => self.paths.push(words.join("::")),
            // Another crate, or a module inside this one.
            _ => self
                .paths
                .extend([words.join("::"), format!("child::{}", words.join("::"))]),
        }
    }

    fn note_tree(&mut self, before: &[String], tree: &UseTree) {
        let with = |word: &syn::Ident| [before, &[word.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.note_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.note(&with(&name.ident)),
            UseTree::Rename(name) => self.note(&with(&name.ident)),
            UseTree::Glob(_) => self.note(before),
            UseTree::Group(group) => group
                .items
                .iter()
                .for_each(|item| self.note_tree(before, item)),
        }
    }

    /// What the table forbids it.
    fn offences(&self) -> Vec<String> {
        let words: Vec<_> = self.module.split("::").collect();
        let forbidden = match words[0] {
            "domain" => {
                "crate::app crate::adapters crate::ports tokio std::fs std::io std::net std::env Timestamp::now Instant::now TimeZone::system TimeZone::get"
            }
            "ports" => "crate::app crate::adapters",
            "app" => "crate::adapters btleplug hyper reqwest std::fs Timestamp::now",
            _ => "crate::app",
        };
        let is_in =
            |path: &str, outer: &str| path == outer || path.starts_with(&format!("{outer}::"));
        let is_other_adapter =
            |path: &str| match (&words[..], path.strip_prefix("crate::adapters::")) {
                (["adapters", own, ..], Some(other)) => {
                    !(is_in(other, own) || is_in(other, "mcp") && ["stdio", "http"].contains(own))
                }
                _ => false,
            };
        let wrong = self.paths.iter().filter(|path| {
            forbidden.split(' ').any(|outer| is_in(path, outer)) || is_other_adapter(path)
        });
        let awaits = (self.is_async && words[0] == "domain").then(|| "async".to_owned());
        wrong
            .chain(&awaits)
            .map(|path| format!("{} uses {path}", self.module))
            .collect()
    }
}

impl<'a> Visit<'a> for Source {
    fn visit_item_use(&mut self, item: &'a ItemUse) {
        self.note_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &'a syn::Path) {
        if path.segments.len() > 1 {
            self.note(
                &path
                    .segments
                    .iter()
                    .map(|segment| segment.ident.to_string())
                    .collect::<Vec<_>>(),
            );
        }
        visit::visit_path(self, path);
    }

    fn visit_signature(&mut self, signature: &'a syn::Signature) {
        self.is_async |= signature.asyncness.is_some();
        visit::visit_signature(self, signature);
    }

    fn visit_item_mod(&mut self, item: &'a ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }
}

/// The library's modules.
fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut folders, mut sources) = (
        ["adapters", "app", "domain", "ports"]
            .map(|name| root.join(name))
            .to_vec(),
        Vec::new(),
    );
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(&root).unwrap().with_extension("");
                let words: Vec<_> = name
                    .iter()
                    .map(|word| word.to_str().unwrap())
                    .filter(|word| *word != "mod")
                    .collect();
                sources.push(Source::parse(
                    &words.join("::"),
                    &fs::read_to_string(&path).unwrap(),
                ));
            }
        }
    }
    assert!(sources.len() > 100);
    sources
}

fn imports(sources: &[Source]) -> Graph {
    let modules: BTreeSet<_> = sources
        .iter()
        .map(|source| source.module.as_str())
        .collect();
    let imported = |source: &Source| {
        let resolve = |path: &String| {
            let path = path.replacen(
                "child",
                &format!("crate::{}", source.module),
                usize::from(path.starts_with("child::")),
            );
            let outer = std::iter::successors(path.strip_prefix("crate::"), |path| {
                Some(path.rsplit_once("::")?.0)
            });
            outer
                .map(String::from)
                .find(|module| modules.contains(module.as_str()))
        };
        source
            .paths
            .iter()
            .filter_map(resolve)
            .filter(|module| *module != source.module)
            .collect()
    };
    sources
        .iter()
        .map(|source| (source.module.clone(), imported(source)))
        .collect()
}

/// The modules that import themselves, through others.
fn in_circles(graph: &Graph) -> Vec<&Module> {
    let reaches_itself = |start: &&Module| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = next.pop() {
            next.extend(
                graph
                    .get(module)
                    .into_iter()
                    .flatten()
                    .filter(|other| seen.insert(*other)),
            );
        }
        seen.contains(start)
    };
    graph.keys().filter(reaches_itself).collect()
}

/// The imports between the modules that lie side by side, each with all that is inside it.
fn between_siblings(graph: &Graph) -> Graph {
    let mut siblings = Graph::new();
    for (from, to) in graph
        .iter()
        .flat_map(|(from, all)| all.iter().map(move |to| (from, to)))
    {
        let (from, to): (Vec<_>, Vec<_>) = (from.split("::").collect(), to.split("::").collect());
        if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
            siblings
                .entry(from[..=depth].join("::"))
                .or_default()
                .insert(to[..=depth].join("::"));
        }
    }
    siblings
}

#[test]
fn imports_follow_the_table() {
    assert_eq!(
        sources()
            .iter()
            .flat_map(Source::offences)
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn no_file_of_the_app_the_http_server_or_the_layout_is_in_an_import_circle() {
    let graph = imports(&sources());
    let mut circling = in_circles(&graph);
    let held = [
        "app",
        "adapters::http",
        "domain::render::layout",
        "domain::render::markdown",
        "domain::render::text",
    ];
    circling.retain(|module| held.iter().any(|folder| module.starts_with(folder)));
    assert_eq!(circling, [""; 0]);
}

/// A folder may work hand in hand with the files beside it, but never with another folder.
#[test]
fn no_two_folders_import_each_other() {
    let graph = imports(&sources());
    let siblings = between_siblings(&graph);
    let mut circling = in_circles(&siblings);
    circling.retain(|module| {
        graph
            .keys()
            .any(|other| other.starts_with(&format!("{module}::")))
    });
    let parent = |module: &Module| {
        module
            .rsplit_once("::")
            .map(|(parent, _)| parent.to_owned())
    };
    let parents: BTreeSet<_> = circling.iter().map(|module| parent(module)).collect();
    assert_eq!(parents.len(), circling.len(), "{circling:?}");
}

#[test]
fn a_wrong_import_is_noticed_however_it_is_written() {
    for (module, text) in [
        ("domain::a", "use crate::{domain::b, ports::Host};"),
        ("domain::a", "fn a() { Timestamp::now(); }"),
        ("domain::a::b", "async fn wait() {}"),
        ("app::a", "fn a(_: crate::adapters::files::Files) {}"),
        (
            "adapters::ble::a",
            "use crate::{adapters::{ble::Ble, fake::FakeClock}};",
        ),
        ("adapters::files", "use super::{config, files};"),
        ("adapters::cli::a", "use super::super::mcp::*;"),
    ] {
        assert_eq!(
            Source::parse(module, text).offences().len(),
            1,
            "{module}: {text}"
        );
    }
}

#[test]
fn a_circle_is_noticed_through_a_re_export_and_between_folders() {
    let files = [
        ("a", "pub use b::B; pub use c::C;"),
        ("a::b", "use super::C;"),
        ("a::c", "use crate::d::e::E;"),
        ("d::e", ""),
        ("d::f", "use crate::a::c;"),
    ];
    let graph = imports(&files.map(|(module, text)| Source::parse(module, text)));
    assert_eq!(in_circles(&graph), ["a", "a::b"]);
    assert_eq!(in_circles(&between_siblings(&graph)), ["a", "d"]);
}
