//! The commands and the links in the README and in `docs/`.

use std::{fs, os::unix::fs::symlink, path::Path, path::PathBuf};

use crate::{Sandbox, TESTDATA};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(TESTDATA).parent().unwrap();
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths
        .chain([root.join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn blocks<'t>(text: &'t str, language: &'t str) -> impl Iterator<Item = &'t str> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_command_works() {
    let mut count = 0;
    for (path, text) in pages() {
        let sandbox = Sandbox::new();
        symlink(TESTDATA, sandbox.0.path().join("testdata")).unwrap();
        // A page's first RON example is the file that its commands name.
        for name in ["ridge.ron", "mine.ron"] {
            sandbox.write(name, blocks(&text, "ron").next().unwrap_or(""));
        }
        let lines = blocks(&text, "sh").collect::<String>().replace("\\\n", "");
        let lines = lines.replace("cargo run --profile quick --", "boardjudge");
        for line in
            lines.lines().filter(|line| line.contains("boardjudge ") && !line.starts_with("cargo"))
        {
            let line = line.split("  #").next().unwrap();
            // These would go on until they are stopped, so only their arguments are checked.
            let waits =
                line.contains(" serve") || line.contains(" view ") && !line.contains(" -o ");
            let ran = sandbox.shell(&format!("{line}{}", if waits { " --help" } else { "" }));
            assert_eq!(ran.status, 0, "{}: {line}\n{}{}", path.display(), ran.out, ran.err);
            count += 1;
        }
    }
    assert!(count > 45, "{count}");
}

#[test]
fn every_link_leads_somewhere() {
    for (path, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_heading = |line: &str| {
                let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && words.replace(|c: char| !c.is_alphanumeric() && c != '-', "") == anchor
            };
            let is_sound = match anchor {
                "" => target.exists(),
                _ => fs::read_to_string(target).is_ok_and(|text| text.lines().any(is_heading)),
            };
            assert!(is_sound, "{}: {link}", path.display());
        }
    }
}

#[test]
fn the_readmes_program_is_the_example() {
    let (readme, example) = (
        include_str!("../../../README.md"),
        include_str!("../../../diplomacy/examples/first_year.rs"),
    );
    assert!(example.contains(blocks(readme, "rust").next().unwrap()));
}
