//! Requests as jobs: handing one to a worker process, and answering it there.

use std::time::Duration;

use anyhow::Result;
use hyper::body::Bytes;
use hyper::{Method, Response, StatusCode, Uri};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::jobs::{self, JobError, Length, Pool};
use super::reply::{Refusal, Reply};
use super::routes::Route;
use super::{Limits, Site};
use crate::Status;
use crate::catalogue::{Catalogue, StoredCatalogue};
use crate::viewer::Page;

/// What a worker needs to answer as the service would. It reads no file.
#[derive(Serialize, Deserialize)]
struct Setup {
    catalogue: StoredCatalogue,
    limits: Limits,
}

#[derive(Serialize, Deserialize)]
struct Job {
    method: String,
    uri: String,
    body: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    status: u16,
    headers: Vec<(String, ByteBuf)>,
    body: ByteBuf,
}

pub(super) struct Workers {
    pool: Pool<Job, Answer>,
    timeout: Duration,
}

impl Workers {
    pub fn new(site: &Site) -> Result<Workers> {
        let limits = site.limits;
        let setup = Setup { catalogue: site.catalogue.store()?, limits };
        let pool = Pool::new(&setup, limits.workers, limits.timeout)?;
        Ok(Workers { pool, timeout: limits.timeout })
    }

    /// Dropping the future stops the work.
    pub async fn answer(
        &self,
        method: &Method,
        uri: &Uri,
        body: Bytes,
        length: Length,
    ) -> Result<Reply, Refusal> {
        let job =
            Job { method: method.to_string(), uri: uri.to_string(), body: Vec::from(body).into() };
        let answer = self.pool.run(job, length).await.map_err(|error| self.refusal(error))?;
        let mut response = Response::builder().status(answer.status);
        for (name, value) in answer.headers {
            response = response.header(name, value.into_vec());
        }
        let response = response.body(answer.body.into_vec().into());
        response.map(Reply).map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))
    }

    fn refusal(&self, error: JobError) -> Refusal {
        match error {
            JobError::Busy => {
                Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "all workers are busy; try again")
            }
            JobError::TimedOut => Refusal::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                format_args!(
                    "this is more work than one request may ask for, and was stopped after {} s; \
                     the `boardjudge` command can do it on your own machine",
                    self.timeout.as_secs_f64()
                ),
            ),
            JobError::Worker(error) => Refusal::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                format_args!("the worker process failed: {error}"),
            ),
        }
    }
}

/// All that a worker process does.
pub(crate) fn run_worker() -> Result<Status> {
    let set_up = |Setup { catalogue, limits }| {
        Ok(Site::new(Catalogue::restore(catalogue)?, Page::default(), limits))
    };
    jobs::work(set_up, answer)?;
    Ok(Status::Done)
}

fn answer(site: &Site, job: Job) -> Result<Answer> {
    let route = Route::of(&job.method.parse()?, &job.uri.parse()?);
    let dress = route.dress();
    let (head, body) = dress(route.answer(site, &job.body)).0.into_parts();
    let headers = head.headers.iter();
    let headers = headers.map(|(name, value)| (name.to_string(), ByteBuf::from(value.as_bytes())));
    Ok(Answer {
        status: head.status.as_u16(),
        headers: headers.collect(),
        body: Vec::from(body).into(),
    })
}
