//! The layers: which crates each crate may depend on, and the modules inside each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::Visit;
use syn::{Item, ItemUse, UseTree, visit};
use walkdir::WalkDir;

/// Each top-level module of a crate, a folder or a file, with those that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates")
}

/// The folder of each package of the product. The page's is the root of the workspace.
fn packages() -> impl Iterator<Item = PathBuf> {
    let folders = fs::read_dir(crates()).unwrap().map(|entry| entry.unwrap().path());
    folders.chain([crates().join("..")])
}

fn source_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
}

fn parse(path: &Path) -> syn::File {
    syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap()
}

/// Every path that a `use` brings in.
fn expand(tree: &UseTree, prefix: &[String]) -> Vec<Vec<String>> {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => expand(&path.tree, &with(&path.ident)),
        UseTree::Name(name) => vec![with(&name.ident)],
        UseTree::Rename(rename) => vec![with(&rename.ident)],
        UseTree::Glob(_) => vec![prefix.to_vec()],
        UseTree::Group(group) => group.items.iter().flat_map(|item| expand(item, prefix)).collect(),
    }
}

/// Collects the names that one file takes from the root of its crate.
struct RootNames {
    /// How many `super`s lead from the module being visited to the root.
    depth: usize,
    found: BTreeSet<String>,
}

impl RootNames {
    fn add(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|name| *name == "super").count();
        if path[0] == "crate" {
            self.found.extend(path.get(1).cloned());
        } else if supers == self.depth {
            self.found.extend(path.get(supers).cloned());
        }
    }
}

impl Visit<'_> for RootNames {
    fn visit_item_use(&mut self, item: &ItemUse) {
        for path in expand(&item.tree, &[]) {
            self.add(&path);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.add(&names);
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, module);
        self.depth -= 1;
    }
}

/// The names that the root re-exports, each with the module that it comes from.
fn re_exports(root: &syn::File) -> BTreeMap<String, String> {
    let mut modules = BTreeMap::new();
    for item in &root.items {
        let Item::Use(item) = item else { continue };
        for path in expand(&item.tree, &[]) {
            modules.insert(path[path.len() - 1].clone(), path[0].clone());
        }
    }
    modules
}

fn graph_of(src: &Path) -> Graph {
    let root =
        ["lib.rs", "main.rs"].map(|name| src.join(name)).into_iter().find(|path| path.exists());
    let re_exports = re_exports(&parse(&root.unwrap()));
    let mut graph = Graph::new();
    for file in source_files(src) {
        let relative = file.strip_prefix(src).unwrap().with_extension("");
        let modules: Vec<_> = relative.iter().filter(|name| *name != "mod").collect();
        let own = modules[0].to_str().unwrap();
        let mut names = RootNames { depth: modules.len(), found: BTreeSet::new() };
        names.visit_file(&parse(&file));
        let used = names.found.iter().map(|name| re_exports.get(name).unwrap_or(name));
        graph.entry(own.into()).or_default().extend(used.filter(|name| *name != own).cloned());
    }
    graph
}

/// What is left once every module that is in no circle, and between none, has been taken away.
fn circles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        let is_used = |module: &String| before.values().any(|used| used.contains(module));
        graph.retain(|module, used| {
            used.retain(|name| before.contains_key(name));
            !used.is_empty() && is_used(module)
        });
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn the_modules_of_a_crate_do_not_use_each_other_in_a_circle() {
    let of_package = |folder: PathBuf| (folder.clone(), circles(graph_of(&folder.join("src"))));
    let mut found: BTreeMap<_, _> = packages().map(of_package).collect();
    found.retain(|_, circles| !circles.is_empty());
    assert_eq!(found, BTreeMap::new());
}

#[test]
fn one_import_against_the_layers_would_be_found() {
    let mut graph = graph_of(&crates().join("sim/src"));
    assert!(graph["search"].contains("kernel"));
    graph.get_mut("kernel").unwrap().insert("search".into());
    assert_eq!(Vec::from_iter(circles(graph).into_keys()), ["kernel", "search"]);
}

/// The workspace's crates that a package depends on, other than in its tests.
fn dependencies(package: &Path) -> BTreeSet<String> {
    let manifest = fs::read_to_string(package.join("Cargo.toml")).unwrap();
    let (_, rest) = manifest.split_once("\n[dependencies]").unwrap_or_default();
    let lines = rest.lines().take_while(|line| !line.starts_with('['));
    let names = lines.filter_map(|line| line.strip_prefix("halfwheel-")?.split(['.', ' ']).next());
    names.map(String::from).collect()
}

/// The compiler refuses a crate that is not declared, so it is enough to hold the manifests to this.
#[test]
fn nothing_that_draws_can_simulate_and_nothing_that_narrates_can_draw() {
    let layers: [(&str, &[&str]); 11] = [
        ("view", &[]),
        ("sim", &[]),
        ("systems", &["sim", "wheel"]),
        ("java", &[]),
        ("spring", &["java"]),
        ("shop", &["java", "sim", "spring", "systems", "view", "wheel"]),
        ("text", &["view"]),
        ("story", &["shop", "sim", "spring", "systems", "text", "view", "wheel"]),
        ("figure", &["text", "view"]),
        ("prose", &["text", "view"]),
        ("..", &["figure", "text", "view"]),
    ];
    for (package, expected) in layers {
        assert_eq!(Vec::from_iter(dependencies(&crates().join(package))), expected, "{package}");
    }
}

/// The files below a folder of `crates` that have any of these words, in any letter case.
fn files_that_mention(folder: &str, words: &[&str]) -> Vec<PathBuf> {
    let mentions = |file: &PathBuf| {
        let text = fs::read_to_string(file).unwrap().to_lowercase();
        words.iter().any(|word| text.contains(word))
    };
    source_files(&crates().join(folder)).filter(mentions).collect()
}

#[test]
fn no_layer_names_what_is_built_on_it() {
    let nothing: [PathBuf; 0] = [];
    let products = ["rocketmq", "kafka", "rabbitmq", "pulsar", "redis", "broker"];
    let business = ["shop", "stock", "payment"];
    assert_eq!(files_that_mention("sim/src", &products), nothing);
    assert_eq!(files_that_mention("sim/src", &business), nothing);
    assert_eq!(files_that_mention("systems/src", &business), nothing);
    assert_eq!(files_that_mention("systems/src/kafka", &["pulsar"]), nothing);
    assert_eq!(files_that_mention("systems/src/queue", &["pulsar", "rabbitmq"]), nothing);
}

/// The guide to adding a system takes Pulsar as its example.
#[test]
fn the_architecture_page_lists_every_file_that_names_pulsar() {
    let page = fs::read_to_string(crates().join("../docs/architecture.md")).unwrap();
    let (_, guide) = page.split_once("## Adding a system").unwrap();
    for folder in ["systems/src", "shop/src"] {
        for file in files_that_mention(folder, &["pulsar"]) {
            let relative = file.strip_prefix(crates().join(folder)).unwrap();
            let listed =
                if relative.starts_with("pulsar") { Path::new("pulsar/") } else { relative };
            let quoted = format!("`{}`", listed.display()).replace('\\', "/");
            assert!(guide.contains(&quoted), "{quoted} is not listed");
        }
    }
}
