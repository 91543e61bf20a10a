//! Splits a large response into chunks, so that compressing it does not block the async thread.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::response::Response;
use hyper::body::{Frame, SizeHint};
use tokio::time::Sleep;

/// Compressing this much takes about a millisecond.
const CHUNK_BYTES: usize = 64 << 10;
/// A timer, because the connection polls its body again without returning to the scheduler.
const CHUNK_INTERVAL: Duration = Duration::from_micros(1);

/// Lets other tasks run between the chunks of `response`.
pub async fn yield_between_chunks(response: Response) -> Response {
    response.map(|body| {
        Body::new(YieldingBody {
            inner: body,
            unsent_bytes: Bytes::new(),
            pause: None,
        })
    })
}

struct YieldingBody {
    inner: Body,
    /// The rest of the last frame of `inner`.
    unsent_bytes: Bytes,
    pause: Option<Pin<Box<Sleep>>>,
}

impl HttpBody for YieldingBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(context));
            self.pause = None;
        }
        if self.unsent_bytes.is_empty() {
            match ready!(Pin::new(&mut self.inner).poll_frame(context)) {
                Some(Ok(frame)) if frame.is_data() => {
                    self.unsent_bytes = frame.into_data().unwrap_or_default();
                }
                other_result => return Poll::Ready(other_result),
            }
        }
        let chunk_length = self.unsent_bytes.len().min(CHUNK_BYTES);
        let chunk = self.unsent_bytes.split_to(chunk_length);
        if !self.unsent_bytes.is_empty() {
            self.pause = Some(Box::pin(tokio::time::sleep(CHUNK_INTERVAL)));
        }
        Poll::Ready(Some(Ok(Frame::data(chunk))))
    }

    fn is_end_stream(&self) -> bool {
        self.unsent_bytes.is_empty() && self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        match self.inner.size_hint().exact() {
            Some(size) => SizeHint::with_exact(size + self.unsent_bytes.len() as u64),
            None => SizeHint::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;
    use std::task::Waker;

    use super::*;

    #[tokio::test]
    async fn large_body_arrives_whole_in_chunks() {
        let text = "x".repeat(CHUNK_BYTES) + "end";
        let response = yield_between_chunks(Response::new(text.into())).await;
        let mut body = response.into_body();
        let mut context = Context::from_waker(Waker::noop());

        let Poll::Ready(Some(Ok(frame))) = Pin::new(&mut body).poll_frame(&mut context) else {
            panic!("the first chunk must be ready");
        };
        assert_eq!(frame.into_data().unwrap().len(), CHUNK_BYTES);
        assert_eq!(body.size_hint().exact(), Some(3));

        let frame = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await;
        assert_eq!(frame.unwrap().unwrap().into_data().unwrap(), "end");
        assert!(body.is_end_stream());
    }
}
