//! The service, from outside: godip's recorded exchanges, schemathesis, and the viewer in Chromium.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, ffi::OsString};

use anyhow::{Context, Result};

use crate::python;
use crate::table::Table;
use crate::workspace::{Corpus, output, root, target};

/// godip checks no position, and passes these through. We answer 400.
const IMPOSSIBLE: &[&str] = &[
    "null-body",
    "empty-object",
    "unknown-phase-type",
    "unknown-season",
    "unit-in-unknown-province",
    "two-units-in-a-province",
    "bug-unknown-unit-type-options-crash",
    "errors-convoy-by-army-at-sea",
    "build-on-owned-non-centre",
];

struct Server(Child, String);

impl Server {
    fn start() -> Result<Server> {
        let mut command = Command::new(env::current_exe()?);
        let mut child = command
            .args(["boardjudge", "serve", "--port", "0", "--quiet"])
            .stdout(Stdio::piped())
            .spawn()?;
        let line = child.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let address =
            line.and_then(|line| Some(line.split_once("http://")?.1.split(' ').next()?.to_owned()));
        Ok(Server(child, address.context("the service did not start")?))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn run(corpus: &Corpus, table: &mut Table) -> Result<()> {
    let server = Server::start()?;
    exchanges(
        "godip's service, a selection",
        vec![root().join("testdata/service/godip.jsonl.gz")],
        &server,
        table,
    )?;
    match corpus.find("godip/http") {
        Err(missing) => corpus.lacks("godip's service", missing, table),
        Ok(folder) => {
            let files = crate::godip::entries(&folder)?
                .into_iter()
                .filter(|(name, _)| !name.contains("wrong-map"));
            exchanges("godip's service", files.map(|(_, path)| path).collect(), &server, table)?;
        }
    }
    table.check("the API under schemathesis", fuzz(&server).map_err(|error| format!("{error:#}")));
    match browser() {
        None => corpus.lacks(
            "the viewer in Chromium",
            "needs npm, and chromium on the PATH or in $CHROMIUM".into(),
            table,
        ),
        Some(browser) => table
            .check("the viewer in Chromium", viewer(browser).map_err(|error| format!("{error:#}"))),
    }
    Ok(())
}

fn exchanges(suite: &str, files: Vec<PathBuf>, server: &Server, table: &mut Table) -> Result<()> {
    let mut script = Command::new(python::interpreter()?);
    let (mut defects, mut impossible) = (0, 0);
    for line in
        output(script.arg(root().join("xtask/src/service/godip.py")).arg(&server.1).args(files))?
            .lines()
    {
        let [name, verdict, detail]: [String; 3] = serde_json::from_str(line)?;
        match (&*verdict, IMPOSSIBLE.contains(&&*name)) {
            ("same", false) => table.check(suite, Ok(())),
            ("defect", false) => defects += 1,
            ("refused", true) => impossible += 1,
            _ => table.check(suite, Err(format!("{name}: {verdict}: {detail}"))),
        }
    }
    table.row(suite).note = format!(
        "besides, {defects} show godip's defects, and {impossible} impossible positions get a 400"
    );
    Ok(())
}

/// A request may fit the schema and still be an impossible position, so refusing it is no fault.
fn fuzz(server: &Server) -> Result<()> {
    let mut schemathesis = Command::new(python::with(&["schemathesis==4.*"])?);
    schemathesis.current_dir(target()).args([
        "-m",
        "schemathesis.cli",
        "run",
        &format!("http://{}/api/v1/openapi.json", server.1),
    ]);
    schemathesis.args([
        "--seed=1",
        "--max-examples=20",
        "--phases=examples,coverage,fuzzing",
        "--exclude-checks=positive_data_acceptance",
    ]);
    output(&mut schemathesis).map(drop)
}

fn browser() -> Option<OsString> {
    let on_path = |name| {
        env::split_paths(&env::var_os("PATH")?).map(|it| it.join(name)).find(|it| it.exists())
    };
    on_path("npm")?;
    env::var_os("CHROMIUM").or_else(|| {
        Some(
            ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path)?.into(),
        )
    })
}

fn viewer(browser: OsString) -> Result<()> {
    let npm = || {
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        npm.current_dir(root().join("app/web"));
        npm
    };
    output(npm().args(["install", "--silent"]))?;
    output(npm().arg("test").env("CHROMIUM", browser).env("XTASK", env::current_exe()?)).map(drop)
}
