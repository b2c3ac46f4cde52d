//! A client's socket, which can tell that the client has left.
//!
//! Some clients close their sending half as soon as they have asked, and still wait for the answer.
//! They look the same as a client that has left, until something is sent to them: one that has left
//! then resets the connection. Every response begins with the same byte, so that byte is sent ahead.

use std::future::poll_fn;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::sleep;

/// The H of `HTTP/1.1 200 OK`.
const FIRST_BYTE: &[u8] = b"H";
const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Clones share the socket.
#[derive(Clone)]
pub(super) struct Connection(Arc<Mutex<Socket>>);

struct Socket {
    stream: TcpStream,
    /// Whether an earlier response is still on its way out.
    is_writing: bool,
    /// Whether the first byte of the next response has been sent already.
    is_byte_ahead: bool,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        let socket = Socket { stream, is_writing: false, is_byte_ahead: false };
        Connection(Arc::new(Mutex::new(socket)))
    }

    /// Returns once the client has left. Call it only between a request's body and its response.
    pub async fn client_left(&self) {
        loop {
            sleep(CHECK_INTERVAL).await;
            if poll_fn(|context| Poll::Ready(self.socket().check(context))).await.is_err() {
                return;
            }
        }
    }

    fn socket(&self) -> MutexGuard<'_, Socket> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Socket {
    /// Fails if the connection has been reset.
    fn check(&mut self, context: &mut Context) -> io::Result<()> {
        if let Some(error) = self.stream.take_error()? {
            return Err(error);
        }
        // The end of the input may also lie behind another request that is yet to be read.
        let may_have_left = self.stream.poll_peek(context, &mut ReadBuf::new(&mut [0]))?.is_ready();
        if may_have_left && !self.is_writing && !self.is_byte_ahead {
            let sent = Pin::new(&mut self.stream).poll_write(context, FIRST_BYTE)?;
            self.is_byte_ahead = sent.is_ready();
        }
        Ok(())
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket().stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let mut socket = self.socket();
        socket.is_writing = true;
        if socket.is_byte_ahead && slices.iter().any(|slice| !slice.is_empty()) {
            socket.is_byte_ahead = false;
            return Poll::Ready(Ok(FIRST_BYTE.len()));
        }
        Pin::new(&mut socket.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        let mut socket = self.socket();
        socket.is_writing = false;
        Pin::new(&mut socket.stream).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket().stream).poll_shutdown(context)
    }
}
