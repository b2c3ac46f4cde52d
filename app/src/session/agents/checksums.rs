//! Checksums of the files that make up a program, by which a tournament knows that it has changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::input;

/// A larger file is not searched for the names of other scripts.
const MOST_SCRIPT_BYTES: usize = 1 << 20;

/// By the name of each part of an agent.
pub(crate) type Checksums = BTreeMap<String, String>;

/// A built-in agent has its version in place of a checksum.
pub(super) fn of_built_in(version: Option<u32>) -> Checksums {
    version.into_iter().map(|version| ("its version".to_owned(), version.to_string())).collect()
}

/// For an agent in Python, whose checksum is worked out there. An empty one is a built-in agent's.
pub(crate) fn of_callback(checksum: &str) -> Checksums {
    let mut checksums = Checksums::new();
    if !checksum.is_empty() {
        checksums.insert("its code or data".to_owned(), checksum.to_owned());
    }
    checksums
}

/// The files that a command line names, and the scripts beside them that those name in turn.
pub(super) fn of_program(words: &[String]) -> Checksums {
    let mut checksums = Checksums::new();
    let mut files = named_files(words);
    if let Some(program) = words.first()
        && let Some(checksum) = on_path(program).and_then(|path| checksum(&path).ok())
    {
        checksums.insert(program.clone(), checksum);
    }
    while let Some(file) = files.pop() {
        let name = file.display().to_string();
        if !checksums.contains_key(&name)
            && let Ok(checksum) = checksum(&file)
        {
            checksums.insert(name, checksum);
            files.extend(scripts_named_in(&file));
        }
    }
    checksums
}

/// A word may be a file, or hold one as `--model=FILE` and `sh -c '...'` do, or be a Python module.
fn named_files(words: &[String]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for word in words {
        for part in word.split([' ', '=', ';']).chain([&**word]) {
            let module = PathBuf::from(part.replace('.', "/"));
            files.extend([part.into(), module.with_extension("py"), module.join("__main__.py")]);
        }
    }
    files.retain(|file| file.is_file());
    files
}

fn on_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// The files of a script's own kind and folder whose names it mentions, as an `import` does.
fn scripts_named_in(script: &Path) -> Vec<PathBuf> {
    let text = input::read_text(script, MOST_SCRIPT_BYTES).unwrap_or_default();
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).collect();
    let is_mentioned = |path: &Path| {
        path.file_stem().and_then(|stem| stem.to_str()).is_some_and(|stem| words.contains(&stem))
    };
    let mut scripts = Vec::new();
    for entry in fs::read_dir(script.with_file_name(".")).into_iter().flatten().flatten() {
        let path = script.with_file_name(entry.file_name());
        let is_of_its_kind = path.extension().is_some() && path.extension() == script.extension();
        if is_of_its_kind && is_mentioned(&path) && path.is_file() {
            scripts.push(path);
        }
    }
    scripts
}

fn checksum(path: &Path) -> io::Result<String> {
    let mut file = BufReader::new(File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    loop {
        let chunk = file.fill_buf()?;
        if chunk.is_empty() {
            return Ok(format!("{:08x}", hasher.finalize()));
        }
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
}
