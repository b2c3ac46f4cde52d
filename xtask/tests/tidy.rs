//! Checks on the repository's own source that neither rustfmt nor clippy makes. Tests are exempt.
//!
//! Run them with `cargo test --package xtask --test tidy`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use proc_macro2::{Span, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Item, Pat, Stmt, UseTree};
use walkdir::{DirEntry, WalkDir};

/// Cargo runs a test in its package's folder.
const WORKSPACE: &str = "..";
const MAX_COLUMNS: usize = 120;

#[test]
fn the_source_is_written_plainly() {
    let problems: Vec<_> = sources("").iter().flat_map(style_problems).collect();
    assert_none(&problems);
}

#[test]
fn the_modules_of_the_app_have_no_import_cycle() {
    assert_none(&cycles(&imports(&sources("app"), "app/src/")));
}

#[test]
fn legal_rules_and_variant_have_no_import_cycle() {
    let layers = ["legal", "rules", "variant"];
    let mut imports = imports(&sources("diplomacy"), "diplomacy/src/");
    imports.retain(|(from, to), _| layers.contains(&&**from) && layers.contains(&&**to));
    assert_none(&cycles(&imports));
}

#[track_caller]
fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems.join("\n"));
}

/// A Rust file.
struct Source {
    /// Relative to the workspace, with forward slashes.
    path: String,
    text: String,
    syntax: syn::File,
}

impl Source {
    fn new(path: &str, text: &str) -> Source {
        let syntax = syn::parse_file(text).unwrap_or_else(|error| panic!("{path}: {error}"));
        Source { path: path.to_owned(), text: text.to_owned(), syntax }
    }
}

/// Every Rust file in a folder of the workspace that is not a test.
fn sources(folder: &str) -> Vec<Source> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !["node_modules", "target", "tests", "tests.rs"].contains(&&*name)
    };
    let mut sources = Vec::new();
    let walk = WalkDir::new(Path::new(WORKSPACE).join(folder)).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(WORKSPACE).unwrap().to_string_lossy().replace('\\', "/");
            sources.push(Source::new(&name, &fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(!sources.is_empty(), "no source was found");
    sources
}

fn line_of(span: Span) -> usize {
    span.start().line
}

fn is_test_module(module: &syn::ItemMod) -> bool {
    module.attrs.iter().any(|attribute| {
        attribute.path().is_ident("cfg")
            && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
    })
}

/// The statements and expressions among a macro's tokens, which `syn` leaves unparsed.
fn code_in_macro(call: &syn::Macro) -> Vec<Stmt> {
    fn search(input: ParseStream) -> syn::Result<Vec<Stmt>> {
        let mut code = Vec::new();
        while !input.is_empty() {
            if input.fork().parse::<Stmt>().is_ok() {
                code.push(input.parse()?);
            } else if input.fork().parse::<Expr>().is_ok() {
                code.push(Stmt::Expr(input.parse()?, None));
            } else if let TokenTree::Group(group) = input.parse()? {
                code.extend(search.parse2(group.stream())?);
            }
        }
        Ok(code)
    }
    call.parse_body_with(search).unwrap_or_default()
}

fn style_problems(source: &Source) -> Vec<String> {
    let mut style = Style::default();
    style.visit_file(&source.syntax);
    for (text, line) in source.text.lines().zip(1..) {
        let is_doc = ["///", "//!"].iter().any(|marker| text.trim_start().starts_with(marker));
        let is_test = style.test_lines.iter().any(|lines| lines.contains(&line));
        if text.chars().count() > MAX_COLUMNS && !is_doc && !is_test {
            style.problems.push((line, "the line is too long; break it up"));
        }
    }
    style.problems.sort();
    style.problems.iter().map(|(line, what)| format!("{}:{line}: {what}", source.path)).collect()
}

/// Finds tuple bindings and calls of `for_each` in one file.
#[derive(Default)]
struct Style {
    /// Each problem's line and description.
    problems: Vec<(usize, &'static str)>,
    test_lines: Vec<RangeInclusive<usize>>,
}

impl Visit<'_> for Style {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if is_test_module(module) {
            self.test_lines.push(line_of(module.span())..=module.span().end().line);
        } else {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let pattern = match &local.pat {
            Pat::Type(typed) => &*typed.pat,
            untyped => untyped,
        };
        if matches!(pattern, Pat::Tuple(_))
            && local.init.as_ref().is_some_and(|init| is_tuple_literal(&init.expr))
        {
            self.problems.push((line_of(local.let_token.span), "give each value its own `let`"));
        }
        visit::visit_local(self, local);
    }

    fn visit_expr_assign(&mut self, assignment: &syn::ExprAssign) {
        if is_tuple_literal(&assignment.left) && is_tuple_literal(&assignment.right) {
            self.problems.push((line_of(assignment.span()), "assign each value separately"));
        }
        visit::visit_expr_assign(self, assignment);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if (call.method == "for_each" || call.method == "try_for_each")
            && !is_parallel(&call.receiver)
        {
            self.problems.push((line_of(call.method.span()), "write a `for` loop"));
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        for statement in code_in_macro(call) {
            self.visit_stmt(&statement);
        }
    }
}

fn is_tuple_literal(expression: &Expr) -> bool {
    matches!(expression, Expr::Tuple(tuple) if tuple.elems.len() > 1)
}

/// Whether a chain of method calls ends in one of rayon's iterators, which `for` cannot loop over.
fn is_parallel(chain: &Expr) -> bool {
    let Expr::MethodCall(call) = chain else { return false };
    let method = call.method.to_string();
    method.starts_with("par_")
        || method == "into_par_iter"
        || (method != "collect" && is_parallel(&call.receiver))
}

/// For each top-level module and each other that it uses: the file and line of the first use.
type Imports = BTreeMap<(String, String), String>;

/// The imports between the top-level modules of the library whose `lib.rs` is in `folder`.
fn imports(sources: &[Source], folder: &str) -> Imports {
    let root = sources.iter().find(|source| source.path == format!("{folder}lib.rs"));
    let homes = homes(&root.expect("the library has a root").syntax);
    let mut imports = Imports::new();
    for source in sources {
        let Some(file) = source.path.strip_prefix(folder) else { continue };
        let module: Vec<_> = file.trim_end_matches(".rs").split('/').collect();
        let depth = module.iter().filter(|&&name| name != "mod").count();
        let mut uses = RootUses { depth, names: Vec::new() };
        uses.visit_file(&source.syntax);
        for (name, line) in uses.names {
            if let Some(home) = homes.get(&name)
                && home != module[0]
            {
                let import = (module[0].to_owned(), home.clone());
                imports.entry(import).or_insert(format!("{}:{line}", source.path));
            }
        }
    }
    imports
}

/// For each module of a crate's root, and each name that the root imports or re-exports: the
/// top-level module that it comes from.
fn homes(root: &syn::File) -> BTreeMap<String, String> {
    let mut homes = BTreeMap::new();
    for item in &root.items {
        if let Item::Mod(module) = item {
            homes.insert(module.ident.to_string(), module.ident.to_string());
        } else if let Item::Use(import) = item {
            for (path, name) in flatten(&import.tree) {
                if let Some(home) = path.iter().find(|&&part| part != "crate" && part != "self") {
                    homes.entry(name).or_insert(home.to_string());
                }
            }
        }
    }
    homes
}

/// Each path of a `use` with groups, and the name that it brings into scope.
fn flatten(tree: &UseTree) -> Vec<(Vec<&syn::Ident>, String)> {
    match tree {
        UseTree::Name(leaf) => vec![(vec![&leaf.ident], leaf.ident.to_string())],
        UseTree::Rename(leaf) => vec![(vec![&leaf.ident], leaf.rename.to_string())],
        UseTree::Glob(_) => vec![(Vec::new(), "*".to_owned())],
        UseTree::Group(group) => group.items.iter().flat_map(flatten).collect(),
        UseTree::Path(branch) => {
            let mut leaves = flatten(&branch.tree);
            for (path, _) in &mut leaves {
                path.insert(0, &branch.ident);
            }
            leaves
        }
    }
}

/// Finds the names in the crate's root that one file reaches through `crate::` or `super::`.
struct RootUses {
    /// How many `super`s lead from the current module to the root.
    depth: usize,
    /// Each name, with its line.
    names: Vec<(String, usize)>,
}

impl RootUses {
    fn add(&mut self, path: &[&syn::Ident]) {
        let supers = path.iter().take_while(|&&part| part == "super").count();
        let name = match path {
            [first, name, ..] if *first == "crate" => name,
            _ if supers == self.depth && supers < path.len() => path[supers],
            _ => return,
        };
        self.names.push((name.to_string(), line_of(name.span())));
    }
}

impl Visit<'_> for RootUses {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if !is_test_module(module) {
            self.depth += 1;
            visit::visit_item_mod(self, module);
            self.depth -= 1;
        }
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        for (path, _) in flatten(&import.tree) {
            self.add(&path);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let parts: Vec<_> = path.segments.iter().map(|segment| &segment.ident).collect();
        self.add(&parts);
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        for statement in code_in_macro(call) {
            self.visit_stmt(&statement);
        }
    }
}

/// The shortest cycle through each module that is on one, with the place of each import.
fn cycles(imports: &Imports) -> Vec<String> {
    let mut cycles = BTreeSet::new();
    for (module, _) in imports.keys() {
        if let Some(mut steps) = shortest_cycle(imports, module) {
            // Sorting makes a cycle the same from whichever module it was found.
            steps.sort();
            cycles.insert(format!("an import cycle:\n  {}", steps.join("\n  ")));
        }
    }
    cycles.into_iter().collect()
}

/// Searches breadth first for a chain of imports from `start` back to itself.
fn shortest_cycle(imports: &Imports, start: &str) -> Option<Vec<String>> {
    let mut seen = BTreeSet::new();
    let mut queue = VecDeque::from([(start, Vec::new())]);
    while let Some((module, steps)) = queue.pop_front() {
        for ((from, to), place) in imports {
            if from == module && seen.insert(to) {
                let mut steps = steps.clone();
                steps.push(format!("{place}: {from} uses {to}"));
                if to == start {
                    return Some(steps);
                }
                queue.push_back((to, steps));
            }
        }
    }
    None
}

/// Tests of the checks themselves.
mod checker {
    use super::*;

    /// The problems of a function whose body begins on line 2.
    fn problems(body: &str) -> Vec<String> {
        style_problems(&Source::new("a.rs", &format!("fn f() {{\n{body}\n}}")))
    }

    /// The cycles of a library with the modules `a`, `b` and `c`.
    fn cycles_in(files: &[(&str, &str)]) -> Vec<String> {
        let root = "mod a; mod b; mod c; pub use b::{Bee, inner::Old as New}; pub struct Shared;";
        let mut sources = vec![Source::new("src/lib.rs", root)];
        for (path, text) in files {
            sources.push(Source::new(&format!("src/{path}"), text));
        }
        cycles(&imports(&sources, "src/"))
    }

    #[test]
    fn binding_from_a_tuple_literal_is_found() {
        for body in [
            "let (a, b) = (1, 2);",
            "let (mut a, b): (u8, u8) =\n(1, 2);",
            "let (Some(a), Some(b)) = (x, y) else { return };",
            "call!(game => { let (a, b) = (1, 2); });",
        ] {
            assert_eq!(problems(body), ["a.rs:2: give each value its own `let`"], "{body}");
        }
        assert_eq!(problems("(s.a, b) = (1, 2);"), ["a.rs:2: assign each value separately"]);
    }

    #[test]
    fn for_each_is_found_even_in_a_macro_or_after_rayon() {
        for body in [
            "items.iter().for_each(drop);",
            "items.iter().try_for_each(check)?;",
            "ensure!(items.iter().try_for_each(check).is_ok(), \"no\");",
            "items.par_iter().collect::<Vec<_>>().iter().for_each(drop);",
        ] {
            assert_eq!(problems(body), ["a.rs:2: write a `for` loop"], "{body}");
        }
    }

    #[test]
    fn a_line_is_measured_in_characters() {
        let comment = |columns: usize| format!("//{}", "é".repeat(columns - 2));
        assert_none(&problems(&comment(120)));
        assert_eq!(problems(&comment(121)), ["a.rs:2: the line is too long; break it up"]);
    }

    #[test]
    fn plain_code_and_tests_pass() {
        let long = "x".repeat(130);
        for body in [
            "let (a, b) = pair(); let pair = (1, 2); (a, b) = pair;",
            "if let (Some(a), Some(b)) = (x, y) {}",
            "items.par_iter().map(f).for_each(drop); items.into_par_iter().try_for_each(f)?;",
            "let text = \"items.for_each(f)\"; // let (a, b) = (1, 2);",
            &format!("/// {long}\nstruct S;"),
            &format!("#[cfg(test)]\nmod tests {{\nfn {long}() {{ let (a, b) = (1, 2); }}\n}}"),
        ] {
            assert_none(&problems(body));
        }
    }

    #[test]
    fn a_cycle_is_found_however_the_import_is_written() {
        for (path, text) in [
            ("a.rs", "use crate::b::Bee;"),
            ("a.rs", "use crate::{Shared, b::{self, inner::*}};"),
            ("a.rs", "use crate::Bee;"),
            ("a.rs", "fn f(_: Vec<crate::New>) {}"),
            ("a.rs", "fn f() { println!(\"{}\", crate::b::g()); }"),
            ("a/mod.rs", "use super::b;"),
            ("a/deep.rs", "use super::super::b;"),
        ] {
            let expected =
                format!("an import cycle:\n  src/{path}:1: a uses b\n  src/b.rs:2: b uses a");
            assert_eq!(cycles_in(&[(path, text), ("b.rs", "\nuse crate::a;")]), [expected]);
        }
    }

    #[test]
    fn a_longer_cycle_is_reported_once() {
        let files =
            [("a.rs", "use crate::b;"), ("b.rs", "use crate::c;"), ("c.rs", "use crate::a;")];
        assert_eq!(cycles_in(&files).len(), 1);
        assert_none(&cycles_in(&files[..2]));
    }

    #[test]
    fn other_paths_make_no_cycle() {
        for (path, text) in [
            ("a.rs", "use crate::{Shared, a::Own, c};"),
            ("a.rs", "use other::b; mod inner { use super::b; }"),
            ("a.rs", "#[cfg(test)] mod tests { use crate::b; }"),
            ("a/deep.rs", "use super::b;"),
        ] {
            assert_none(&cycles_in(&[(path, text), ("b.rs", "use crate::a;")]));
        }
    }
}
