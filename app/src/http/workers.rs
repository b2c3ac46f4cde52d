//! Requests as jobs: handing one to a worker process, and answering it there.

use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::http::{Method, Request, Response, StatusCode, Uri};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tokio::runtime;
use tower::ServiceExt;

use super::jobs::{self, JobError, Length, Pool};
use super::{Limits, Page, Refusal, Reply, RouteTable, Site};
use crate::session::{Catalogue, Registry, StoredCatalogue};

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
    pool: Pool,
    timeout: Duration,
}

impl Workers {
    pub fn new(site: &Site) -> Result<Workers> {
        // The service has checked the headers, and a job has none.
        let limits = Limits { is_local_only: false, ..site.limits };
        let setup = Setup { catalogue: site.catalogue.store(), limits };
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
        let answer: Answer =
            self.pool.run(job, length).await.map_err(|error| self.refusal(error))?;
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

/// The `main` of a worker process.
pub(crate) fn run_worker(registry: &Registry, routes: &RouteTable) -> Result<()> {
    let runtime = runtime::Builder::new_current_thread().enable_time().build()?;
    let set_up = |Setup { catalogue, limits }| {
        let site = Site::new(Catalogue::restore(registry, catalogue)?, Page::default(), limits);
        Ok(routes.router(site))
    };
    jobs::work(set_up, |router, job| runtime.block_on(answer(router, job)))
}

async fn answer(router: &Router, job: Job) -> Result<Answer> {
    let request = Request::builder().method(job.method.as_str()).uri(job.uri);
    let Ok(response) = router.clone().oneshot(request.body(Body::from(job.body.into_vec()))?).await;
    let (head, body) = response.into_parts();
    let mut headers = Vec::new();
    for (name, value) in &head.headers {
        headers.push((name.to_string(), ByteBuf::from(value.as_bytes())));
    }
    let body = Vec::from(to_bytes(body, usize::MAX).await?);
    Ok(Answer { status: head.status.as_u16(), headers, body: body.into() })
}
