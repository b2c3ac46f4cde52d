//! Connections, and the limits that keep one client from spoiling the others' service.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow};
use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::response::Response;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;
use tower::ServiceExt;

use super::connection::Connection;
use super::reply::CLIENT_LEFT;
use super::{LINGER, Limits, RouteTable, Site, Workers};
use crate::terminal::signals;

const HEADER_BYTES: usize = 32 << 10;
const BACKLOG: u32 = 1024;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\n\
    content-type: text/plain\r\ncontent-length: 21\r\n\r\ntoo many connections\n";

pub(crate) struct Listener {
    runtime: Runtime,
    socket: TcpListener,
    router: Router,
    limits: Limits,
    stop: Arc<Notify>,
}

impl Listener {
    /// Listens on the first of these ports that is free.
    pub fn bind(
        host: IpAddr,
        ports: &[u16],
        mut site: Site,
        routes: &RouteTable,
    ) -> Result<Listener> {
        let limits = site.limits;
        let runtime = match limits.workers {
            1 => runtime::Builder::new_current_thread().enable_all().build()?,
            workers => {
                runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?
            }
        };
        let listen = |address: SocketAddr| {
            let _context = runtime.enter();
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // On Windows that would let two servers share a port.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        };
        let mut socket = Err(anyhow!("there is no port to listen on"));
        for &port in ports {
            let address = SocketAddr::new(host, port);
            socket = socket.or_else(|_| {
                listen(address).with_context(|| format!("cannot listen on {address}"))
            });
        }
        let socket = socket?;
        site.workers = Some(Workers::new(&site)?);
        let router = routes.router(site);
        let stop = Arc::new(Notify::new());
        let signal = stop.clone();
        signals::on_interrupt(move || signal.notify_one())?;
        Ok(Listener { runtime, socket, router, limits, stop })
    }

    /// Prints the address of a path, and returns it.
    pub fn announce(&self, path: &str) -> io::Result<String> {
        let url = format!("http://{}{path}", self.socket.local_addr()?);
        writeln!(io::stdout(), "Listening on {url} (Ctrl-C stops it)")?;
        Ok(url)
    }

    /// Serves until an interrupt, and then lets the requests that are under way finish.
    pub fn serve(self, logs: bool) {
        let Listener { runtime, socket, router, limits, stop } = self;
        let connections = Arc::new(Semaphore::new(limits.connections));
        // Connections over the limit get a 503, and those over this second limit are just closed.
        let overflow = Arc::new(Semaphore::new(BACKLOG as usize));
        let shutdown = GracefulShutdown::new();
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(limits.timeout)
            .max_buf_size(HEADER_BYTES);
        // Some clients close their sending half as soon as they have sent the request.
        http.half_close(true);

        runtime.block_on(async {
            loop {
                let accepted = tokio::select! {
                    accepted = socket.accept() => accepted,
                    () = stop.notified() => break,
                };
                let Ok((stream, client)) = accepted else {
                    // Most likely there are no file handles left, until other connections close.
                    sleep(ACCEPT_RETRY).await;
                    continue;
                };
                let Ok(permit) = connections.clone().try_acquire_owned() else {
                    if let Ok(permit) = overflow.clone().try_acquire_owned() {
                        tokio::spawn(turn_away(stream, permit));
                    }
                    continue;
                };
                _ = stream.set_nodelay(true);
                let connection = Connection::new(stream);
                let mut stream = TimeoutStream::new(connection.clone());
                stream.set_write_timeout(Some(limits.timeout));
                let router = router.clone();
                let service = service_fn(move |mut request: Request<Incoming>| {
                    request.extensions_mut().insert(connection.clone());
                    respond(router.clone(), request.map(Body::new), client, logs)
                });
                let serving =
                    shutdown.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
                tokio::spawn(async move {
                    _ = serving.await;
                    drop(permit);
                });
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

/// Sends a 503. The request is read too, since closing with it unread would reset the connection,
/// and the client would lose the response.
async fn turn_away(mut stream: TcpStream, _permit: OwnedSemaphorePermit) {
    let refuse = async {
        stream.write_all(BUSY).await?;
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    _ = timeout(LINGER, refuse).await;
}

/// Fails if the client has left, which makes hyper close the connection.
async fn respond(
    router: Router,
    request: Request,
    client: SocketAddr,
    logs: bool,
) -> io::Result<Response> {
    let log_entry = if logs {
        Some((Instant::now(), request.method().clone(), request.uri().clone()))
    } else {
        None
    };
    let Ok(response) = router.oneshot(request).await;
    if let Some((began, method, uri)) = log_entry {
        let line = format!(
            "{} {} {method} {:?} {} {} {:.1} ms\n",
            httpdate::fmt_http_date(SystemTime::now()),
            client.ip(),
            uri.path(),
            response.status().as_u16(),
            response.body().size_hint().lower(),
            began.elapsed().as_secs_f64() * 1e3
        );
        _ = io::stderr().write_all(line.as_bytes());
    }
    if response.status() == CLIENT_LEFT {
        return Err(io::ErrorKind::ConnectionAborted.into());
    }
    Ok(response)
}
