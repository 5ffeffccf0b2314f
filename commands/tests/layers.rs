//! The modules of the libraries are layers: none uses, however indirectly, one that uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::table::{files, repository};

/// A module, or an item in one, as the words after `crate::`.
type ModulePath = Vec<String>;

/// For each part, the parts that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

#[test]
fn no_modules_use_each_other_in_a_circle() {
    for (source, folder) in
        [("commands/src", ""), ("commands/src", "features"), ("rules/src", ""), ("dice/src", "")]
    {
        let graph = graph(&repository().join(source), folder);
        assert!(graph.values().any(|used| !used.is_empty()), "no imports in {source}/{folder}");
        assert_eq!(circle(&graph), None, "in {source}/{folder}");
    }
}

#[test]
fn a_circle_is_found_through_nested_and_relative_paths() {
    let code =
        "use crate::{a::{self, B}, c};\nuse super::D; // crate::e\nfn f() { super::super::g::h() }";
    let found: Vec<String> =
        paths(code, &["x".into(), "y".into()]).iter().map(|path| path.join("::")).collect();
    assert_eq!(found, ["a::self", "a::B", "c", "x::D", "g::h"]);

    let uses = |(user, used): (&str, &str)| (user.to_owned(), BTreeSet::from([used.to_owned()]));
    let graph = Graph::from([("a", "b"), ("b", "c"), ("c", "b")].map(uses));
    assert_eq!(circle(&graph).unwrap(), "b → c → b");
}

/// The imports among the modules that are directly in `folder`, or with none in the crate's root.
fn graph(source: &Path, folder: &str) -> Graph {
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let exports = exports(&read(&source.join("lib.rs")));
    let part = |path: &[String]| match path {
        [first, ..] if folder.is_empty() => Some(exports.get(first).unwrap_or(first).clone()),
        [first, second, ..] if first == folder => Some(second.clone()),
        _ => None,
    };
    let mut graph = Graph::new();
    for file in files(source, "rs") {
        let relative = file.strip_prefix(source).unwrap().with_extension("");
        let mut module: ModulePath =
            relative.iter().map(|it| it.to_string_lossy().into()).collect();
        module.pop_if(|last| last == "mod" || last == "lib");
        let Some(user) = part(&module).filter(|_| !module.contains(&"tests".into())) else {
            continue;
        };
        let code = read(&file);
        let used = paths(code.split("#[cfg(test)]\nmod tests {").next().unwrap(), &module);
        let used = used.iter().filter_map(|path| part(path)).filter(|used| *used != user);
        graph.entry(user.clone()).or_default().extend(used);
    }
    graph
}

/// The module behind each name that the crate's root brings in.
fn exports(root: &str) -> BTreeMap<String, String> {
    let code = without_comments(root).replace("crate::", "").replace("self::", "");
    let trees = code.split("use ").skip(1).flat_map(|tree| expand(tree, &[]));
    trees.filter_map(|path| Some((path.last()?.clone(), path.first()?.clone()))).collect()
}

/// Every path in some code that starts with `crate` or `super`, as seen from the crate's root.
fn paths(code: &str, module: &[String]) -> Vec<ModulePath> {
    let code = without_comments(code);
    let mut starts: Vec<(usize, &str)> =
        code.match_indices("crate::").chain(code.match_indices("super::")).collect();
    starts.retain(|(start, _)| !code[..*start].ends_with("::"));
    starts.sort();
    starts.into_iter().flat_map(|(start, _)| expand(&code[start..], module)).collect()
}

/// The paths in the tree that `text` starts with, such as `a::{b, c::d}`.
fn expand(text: &str, base: &[String]) -> Vec<ModulePath> {
    let text = text.trim_start();
    if let Some(list) = text.strip_prefix('{') {
        let (mut depth, mut starts) = (0, vec![0]);
        for (index, letter) in list.char_indices() {
            match (letter, depth) {
                ('}', 0) => break,
                (',', 0) => starts.push(index + 1),
                _ => depth += i32::from(letter == '{') - i32::from(letter == '}'),
            }
        }
        return starts.into_iter().flat_map(|start| expand(&list[start..], base)).collect();
    }
    let (word, rest) = text
        .split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()));
    let mut path = base.to_vec();
    match word {
        "" => return Vec::new(),
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        _ => path.push(word.to_owned()),
    }
    match rest.strip_prefix("::") {
        Some(rest) if !rest.starts_with(['*', '<']) => expand(rest, &path),
        _ => vec![path],
    }
}

fn without_comments(code: &str) -> String {
    code.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<&str>>().join("\n")
}

/// One circle of imports, if there is any.
fn circle(graph: &Graph) -> Option<String> {
    // Peel off whatever uses nothing that is left. Each part that remains then leads to a circle.
    let mut left: BTreeSet<&String> = graph.keys().collect();
    let next = |left: &BTreeSet<&String>, part: &String| {
        graph[part].iter().find(|used| left.contains(used))
    };
    while let Some(bottom) = left.iter().copied().find(|part| next(&left, part).is_none()) {
        left.remove(bottom);
    }
    let mut walk: Vec<&str> = Vec::new();
    let mut part: &String = left.first()?;
    while !walk.contains(&part.as_str()) {
        walk.push(part);
        part = next(&left, part)?;
    }
    let start = walk.iter().position(|step| step == part)?;
    Some(format!("{} → {part}", walk[start..].join(" → ")))
}
