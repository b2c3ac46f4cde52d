//! What is known of the file that a game came from.

use std::fs;
use std::path::{Path, PathBuf};

use boardjudge_kernel::record::Audience;

use crate::storage::{Access, Version};

#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// Who may read that file, and so a copy of its secrets.
    pub access: Option<Access>,
    /// Whether it is another judge's record.
    pub is_foreign: bool,
    /// The file beside which a designer's map may lie.
    pub beside: PathBuf,
    /// The game files that the game was read from or saved to, as they were then.
    pub(super) versions: Vec<(PathBuf, Version)>,
}

impl Origin {
    pub(super) fn of_file(path: &Path) -> Origin {
        Origin { access: Some(Access::of_source(path)), ..Origin::beside(path) }
    }

    pub(super) fn beside(path: &Path) -> Origin {
        Origin { beside: path.to_owned(), ..Origin::default() }
    }

    /// For a separate game, which may replace none of this one's files.
    pub fn of_copy(&self) -> Origin {
        Origin { versions: Vec::new(), ..self.clone() }
    }

    /// The bound on who may read something that is made for `audience`.
    pub fn access_for(&self, audience: Audience) -> Option<Access> {
        self.access.clone().filter(|_| audience.sees_secrets())
    }

    pub fn remember(&mut self, path: &Path, version: Version) {
        if let Ok(path) = fs::canonicalize(path) {
            self.versions.retain(|(known, _)| *known != path);
            self.versions.push((path, version));
        }
    }

    /// What the file held when this game was last read from it or saved to it.
    pub fn version_at(&self, path: &Path) -> Option<Version> {
        let path = fs::canonicalize(path).ok()?;
        self.versions.iter().find(|(known, _)| *known == path).map(|&(_, version)| version)
    }
}
