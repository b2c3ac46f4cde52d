//! The service, from outside: godip's recorded exchanges, schemathesis, and the viewer in Chromium.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::{env, ffi::OsString};

use anyhow::{Context, Result};

use crate::python;
use crate::table::Table;
use crate::workspace::{Corpus, entries, npm, output, root, target};

/// The exchanges with impossible positions. godip accepts them, and we answer 400.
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

const VIEWER: &str = "the viewer in Chromium";

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start() -> Result<Server> {
        let mut process = Command::new(env::current_exe()?)
            .args(["boardjudge", "serve", "--port", "0", "--quiet"])
            .stdout(Stdio::piped())
            .spawn()?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().context("no pipe")?).read_line(&mut line)?;
        let address = line.split_whitespace().find_map(|word| word.strip_prefix("http://"));
        Ok(Server { process, address: address.context("the service did not start")?.to_owned() })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn run(corpus: &Corpus, table: &mut Table) -> Result<()> {
    let server = Server::start()?;
    let selection = root().join("testdata/service/godip.jsonl.gz");
    exchanges("godip's service, a selection", vec![selection], &server, table)?;
    if let Some(folder) = corpus.find("godip/http", "godip's service", table) {
        let files = entries(&folder)?.into_iter().filter(|(name, _)| !name.contains("wrong-map"));
        exchanges("godip's service", files.map(|(_, path)| path).collect(), &server, table)?;
    }
    table.check("the API under schemathesis", fuzz(&server));
    Ok(())
}

/// Tests the viewer while some other work is done, since both leave a core idle for much of their time.
pub fn viewer_beside(
    corpus: &Corpus,
    table: &mut Table,
    other_work: impl FnOnce(&mut Table) -> Result<()>,
) -> Result<()> {
    let Some(browser) = browser() else {
        corpus.skip_or_fail(VIEWER, "needs npm, and chromium on the PATH or in $CHROMIUM", table);
        return other_work(table);
    };
    thread::scope(|scope| {
        let tests = scope.spawn(|| viewer(browser));
        let result = other_work(table);
        table.check(VIEWER, tests.join().expect("it only runs commands"));
        result
    })
}

/// Sends godip's recorded requests, and compares the answers.
fn exchanges(suite: &str, files: Vec<PathBuf>, server: &Server, table: &mut Table) -> Result<()> {
    let mut script = Command::new(python::interpreter()?);
    script.arg(root().join("xtask/src/service/godip.py")).arg(&server.address).args(files);
    let mut defects = 0;
    let mut impossible = 0;
    for line in output(&mut script)?.lines() {
        let [name, verdict, detail]: [String; 3] = serde_json::from_str(line)?;
        match (&*verdict, IMPOSSIBLE.contains(&&*name)) {
            ("same", false) => table.check(suite, Ok(())),
            ("defect", false) => defects += 1,
            ("refused", true) => impossible += 1,
            _ => table.check_that(suite, false, format!("{name}: {verdict}: {detail}")),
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
    let document = format!("http://{}/api/v1/openapi.json", server.address);
    schemathesis.current_dir(target()).args(["-m", "schemathesis.cli", "run", &document]);
    schemathesis.args([
        "--seed=1",
        "--max-examples=20",
        "--phases=examples,coverage,fuzzing",
        "--exclude-checks=positive_data_acceptance",
    ]);
    output(&mut schemathesis).map(drop)
}

/// The path of Chromium, if both it and npm are installed.
fn browser() -> Option<OsString> {
    let path = env::var_os("PATH")?;
    let on_path =
        |name| env::split_paths(&path).map(|dir| dir.join(name)).find(|file| file.exists());
    on_path("npm")?;
    let installed = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path);
    env::var_os("CHROMIUM").or(installed.map(OsString::from))
}

fn viewer(browser: OsString) -> Result<()> {
    output(npm().args(["install", "--silent"]))?;
    output(npm().arg("test").env("CHROMIUM", browser).env("XTASK", env::current_exe()?)).map(drop)
}
