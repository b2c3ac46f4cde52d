//! Who may read a file that we write.

pub(crate) use self::system::Access;
pub(super) use self::system::create;

impl Access {
    /// Of a file that is read. What comes through a pipe may have been private.
    pub fn of_source(path: &std::path::Path) -> Access {
        Access::of_file(path).unwrap_or(Access::OWNER_ONLY)
    }
}

#[cfg(unix)]
mod system {
    use std::ffi::OsString;
    use std::fs::{File, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
    use std::path::Path;

    use xattr::FileExt;

    const OWNER_BITS: u32 = 0o600;
    const GROUP_BITS: u32 = 0o070;
    const READ_AND_WRITE_BITS: u32 = 0o666;
    const ACCESS_LIST: &str = "system.posix_acl_access";

    /// A file's permissions and owners.
    #[derive(Clone, Debug)]
    pub(crate) struct Access {
        mode: u32,
        user: Option<u32>,
        group: Option<u32>,
        /// The extended attributes, among which is any access control list.
        attributes: Vec<(OsString, Vec<u8>)>,
    }

    impl Access {
        pub(super) const OWNER_ONLY: Access =
            Access { mode: OWNER_BITS, user: None, group: None, attributes: Vec::new() };

        /// `None` if it is no ordinary file.
        pub fn of_file(path: &Path) -> Option<Access> {
            let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
            let names = xattr::list_deref(path).into_iter().flatten();
            let with_value = |name| Some((xattr::get_deref(path, &name).ok()??, name));
            Some(Access {
                mode: metadata.mode() & 0o7777,
                user: Some(metadata.uid()),
                group: Some(metadata.gid()),
                attributes: names
                    .filter_map(with_value)
                    .map(|(value, name)| (name, value))
                    .collect(),
            })
        }

        fn has_access_list(&self) -> bool {
            self.attributes.iter().any(|(name, _)| name == ACCESS_LIST)
        }
    }

    /// Creates a file that is to replace one with the `old` access, and may hold secrets of `source`.
    /// It is at no moment open to more users than it will be at the end.
    pub(crate) fn create(
        path: &Path,
        old: Option<Access>,
        source: Option<&Access>,
    ) -> io::Result<File> {
        match (old, source) {
            (None, None) => File::create_new(path),
            (Some(old), None) => create_like(path, &old),
            (old, Some(source)) => {
                let most = old.map_or(READ_AND_WRITE_BITS, |old| old.mode & READ_AND_WRITE_BITS);
                create_copy(path, source, most)
            }
        }
    }

    fn create_like(path: &Path, old: &Access) -> io::Result<File> {
        let file = create_with_mode(path, OWNER_BITS)?;
        let mut mode = old.mode;
        if !join_group(&file, old.group) {
            // Our own group gets no more than all other users had.
            mode = (mode & !GROUP_BITS) | ((mode & 0o007) << 3);
        }
        for (name, value) in &old.attributes {
            let is_kept = file.set_xattr(name, value).is_ok();
            // With an access control list, the group's bits are only the list's upper bound.
            if name == ACCESS_LIST && !is_kept {
                mode &= !GROUP_BITS;
            }
        }
        set_mode(&file, mode);
        // Only root can give a file away.
        _ = fchown(&file, old.user, None);
        Ok(file)
    }

    fn create_copy(path: &Path, source: &Access, most: u32) -> io::Result<File> {
        let mode = (source.mode & most) | OWNER_BITS;
        let is_public = source.mode & 0o044 == 0o044 && !source.has_access_list();
        if is_public {
            return create_with_mode(path, mode);
        }
        let file = create_with_mode(path, OWNER_BITS)?;
        if !source.has_access_list() && mode & GROUP_BITS != 0 && join_group(&file, source.group) {
            set_mode(&file, OWNER_BITS | (mode & GROUP_BITS));
        }
        Ok(file)
    }

    fn create_with_mode(path: &Path, mode: u32) -> io::Result<File> {
        File::options().write(true).create_new(true).mode(mode).open(path)
    }

    fn join_group(file: &File, group: Option<u32>) -> bool {
        file.metadata().is_ok_and(|it| Some(it.gid()) == group) || fchown(file, None, group).is_ok()
    }

    /// Some file systems have no permissions. Where this fails, the file stays its owner's alone.
    fn set_mode(file: &File, mode: u32) {
        _ = file.set_permissions(Permissions::from_mode(mode));
    }
}

/// Elsewhere a file takes its access from its folder.
#[cfg(not(unix))]
mod system {
    use std::{fs::File, io, path::Path};

    #[derive(Clone, Debug)]
    pub(crate) struct Access;

    impl Access {
        pub(super) const OWNER_ONLY: Access = Access;

        pub fn of_file(_: &Path) -> Option<Access> {
            None
        }
    }

    pub(crate) fn create(path: &Path, _: Option<Access>, _: Option<&Access>) -> io::Result<File> {
        File::create_new(path)
    }
}
