//! Connections, and the limits that keep one client from spoiling the others' service.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;

use super::connection::Connection;
use super::reply::{Refusal, Reply};
use super::routes::Route;
use super::workers::Workers;
use super::{Site, local};
use crate::signals;

const HEADER_BYTES: usize = 32 << 10;
const BACKLOG: u32 = 1024;
/// For how long a client that is being turned away may go on sending.
const LINGER: Duration = Duration::from_secs(1);
/// The status that is logged, as nginx does, for a client that left before its answer.
const CLIENT_LEFT: u16 = 499;
const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\n\
    content-type: text/plain\r\ncontent-length: 21\r\n\r\ntoo many connections\n";

pub(crate) struct Listener {
    runtime: Runtime,
    socket: TcpListener,
    site: Site,
    workers: Workers,
    stop: Arc<Notify>,
}

struct Server {
    site: Site,
    workers: Workers,
    logs: bool,
}

impl Listener {
    pub fn bind(address: SocketAddr, site: Site) -> Result<Listener> {
        let runtime = match site.limits.workers {
            1 => runtime::Builder::new_current_thread().enable_all().build()?,
            workers => {
                runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?
            }
        };
        let listen = || {
            let _context = runtime.enter();
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // On Windows that would let two servers share a port.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address).and_then(|()| socket.listen(BACKLOG))
        };
        let socket = listen().with_context(|| format!("cannot listen on {address}"))?;
        // Now, so that no request waits for it.
        site.godip();
        let stop = Arc::new(Notify::new());
        let signal = stop.clone();
        signals::on_interrupt(move || signal.notify_one())?;
        Ok(Listener { runtime, socket, workers: Workers::new(&site)?, site, stop })
    }

    /// Prints the address of a path, and returns it.
    pub fn announce(&self, path: &str) -> io::Result<String> {
        let url = format!("http://{}{path}", self.socket.local_addr()?);
        writeln!(io::stdout(), "Listening on {url} (Ctrl-C stops it)").map(|()| url)
    }

    /// Until an interrupt, after which requests that are under way may finish.
    pub fn serve(self, logs: bool) {
        let Listener { runtime, socket, site, workers, stop } = self;
        let limits = site.limits;
        let server = Arc::new(Server { site, workers, logs });
        let [seats, porch] =
            [limits.connections, BACKLOG as usize].map(|it| Arc::new(Semaphore::new(it)));
        let (mut http, shutdown) = (http1::Builder::new(), GracefulShutdown::new());
        http.timer(TokioTimer::new())
            .header_read_timeout(limits.timeout)
            .max_buf_size(HEADER_BYTES);
        // Some clients close their half as soon as they have asked.
        http.half_close(true);

        runtime.block_on(async {
            loop {
                let accepted = tokio::select! {
                    accepted = socket.accept() => accepted,
                    () = stop.notified() => break,
                };
                let Ok((stream, client)) = accepted else {
                    // Out of file handles, most likely, which time will mend.
                    sleep(Duration::from_millis(50)).await;
                    continue;
                };
                let Ok(seat) = seats.clone().try_acquire_owned() else {
                    if let Ok(place) = porch.clone().try_acquire_owned() {
                        tokio::spawn(async move { (turn_away(stream).await, place) });
                    }
                    continue;
                };
                _ = stream.set_nodelay(true);
                let socket = Connection::new(stream);
                let mut stream = TimeoutStream::new(socket.clone());
                stream.set_write_timeout(Some(limits.timeout));
                let server = server.clone();
                let service = service_fn(move |request| {
                    server.clone().answer(request, socket.clone(), client)
                });
                let connection =
                    shutdown.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
                tokio::spawn(async move { (connection.await, seat) });
            }
            drop(socket);
            tokio::select! {
                _ = timeout(limits.timeout, shutdown.shutdown()) => {}
                () = stop.notified() => {}
            }
        });
        runtime.shutdown_background();
    }
}

/// Closing with the request unread would reset the connection, and lose the answer.
async fn turn_away(mut stream: TcpStream) {
    let farewell = async {
        stream.write_all(BUSY).await?;
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    _ = timeout(LINGER, farewell).await;
}

impl Server {
    /// Fails if the client has left, which closes the connection.
    async fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
        connection: Connection,
        client: SocketAddr,
    ) -> io::Result<Response<Full<Bytes>>> {
        let began = self.logs.then(Instant::now);
        let (head, body) = request.into_parts();
        let route = Route::of(&head.method, &head.uri);
        let dress = route.dress();
        let reply = self.work(route, &head, body, &connection).await.transpose().map(dress);
        if let Some(began) = began {
            let (status, bytes) = match &reply {
                Some(Reply(response)) => (response.status().as_u16(), response.body().len()),
                None => (CLIENT_LEFT, 0),
            };
            let line = format!(
                "{} {} {} {:?} {status} {bytes} {:.1} ms\n",
                httpdate::fmt_http_date(SystemTime::now()),
                client.ip(),
                head.method,
                head.uri.path(),
                began.elapsed().as_secs_f64() * 1e3
            );
            _ = io::stderr().write_all(line.as_bytes());
        }
        let Reply(response) = reply.ok_or(io::ErrorKind::ConnectionAborted)?;
        Ok(response.map(Full::new))
    }

    /// `None` if the client has left.
    async fn work(
        &self,
        route: Route,
        head: &Parts,
        body: Incoming,
        connection: &Connection,
    ) -> Result<Option<Reply>, Refusal> {
        if self.site.limits.is_local_only {
            local::check(head)?;
        }
        let body = self.read(body).await?;
        let Some(length) = route.job_length(body.len()) else {
            let reply = route.answer(&self.site, &body);
            if !body.is_empty() {
                // The other waiting phases are judged first, and the answers leave together: taking turns
                // with the network costs the processor's caches, and a wake-up of the reader each time.
                tokio::task::yield_now().await;
            }
            return reply.map(Some);
        };
        // The future is large, and the requests that need no worker should not pay for moving it.
        let job = Box::pin(self.workers.answer(&head.method, &head.uri, body, length));
        tokio::select! {
            reply = job => reply.map(Some),
            () = connection.client_left() => Ok(None),
        }
    }

    async fn read(&self, mut body: Incoming) -> Result<Bytes, Refusal> {
        let limits = self.site.limits;
        if body.is_end_stream() {
            return Ok(Bytes::new());
        }
        match timeout(limits.timeout, Limited::new(&mut body, limits.body_bytes).collect()).await {
            Ok(Ok(body)) => Ok(body.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {
                // A client hears no answer until it has sent all.
                _ = timeout(LINGER, async { while let Some(Ok(_)) = body.frame().await {} }).await;
                let cause = format!("the body is over the limit of {} MB", limits.body_bytes >> 20);
                Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, cause))
            }
            Ok(Err(error)) => Err(Refusal::malformed(error)),
            Err(_) => {
                let cause =
                    format!("the body did not come within {} s", limits.timeout.as_secs_f64());
                Err(Refusal(StatusCode::REQUEST_TIMEOUT, cause))
            }
        }
    }
}
