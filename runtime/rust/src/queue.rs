//! Queues, and events that mark a place in one.

use crate::sys::{self, Api, Owned, RawQueue};
use crate::{Device, Result};
use std::sync::Arc;
use std::time::Duration;

/// Runs commands on a device in order, like a CUDA stream. Clones are the same queue.
#[derive(Clone)]
pub struct Queue {
    pub(crate) api: &'static Api,
    owned: Arc<Owned>,
    device: Device,
}

impl Queue {
    /// On the best device, or the one that `SPOKE_DEVICE` names.
    pub fn new() -> Result<Self> {
        Self::create(-1, 0)
    }

    /// On that device.
    pub fn on(device: Device) -> Result<Self> {
        Self::create(device.0, 0)
    }

    /// One whose events have times.
    pub fn timed(device: Device) -> Result<Self> {
        Self::create(device.0, 1)
    }

    fn create(index: i32, flags: u32) -> Result<Self> {
        let api = sys::api()?;
        // SAFETY: it writes one handle.
        let owned = Owned::new(api, api.queue_destroy, |out| unsafe { (api.queue_create)(index, flags, out) })?;
        let mut device = Device(0);
        // SAFETY: the queue is alive, and it writes one number.
        api.check(unsafe { (api.queue_device)(owned.handle.cast(), &mut device.0) })?;
        Ok(Self { api, owned: Arc::new(owned), device })
    }

    /// Where it runs.
    pub fn device(&self) -> Device {
        self.device
    }

    /// Waits for all that was submitted, and returns the first error since the last wait.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        self.api.check(unsafe { (self.api.queue_wait)(self.as_raw()) })
    }

    /// An event that is complete once all that was submitted so far has run.
    pub fn record(&self) -> Result<Event> {
        let api = self.api;
        // SAFETY: the queue is alive, and it writes one handle.
        let owned = Owned::new(api, api.event_destroy, |out| unsafe { (api.event_record)(self.as_raw(), out) })?;
        Ok(Event { api, owned })
    }

    /// Holds later commands back until the event is complete. Buffers do this by themselves.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        // SAFETY: both are alive.
        self.api.check(unsafe { (self.api.queue_wait_for)(self.as_raw(), event.owned.handle) })
    }

    /// For a C or C++ function. It is valid as long as the queue.
    pub fn as_raw(&self) -> *mut RawQueue {
        self.owned.handle.cast()
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        self.as_raw() == other.as_raw()
    }
}

impl std::fmt::Debug for Queue {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Queue({:?} on {:?})", self.as_raw(), self.device)
    }
}

/// A place in a queue.
pub struct Event {
    api: &'static Api,
    owned: Owned,
}

impl Event {
    /// Waits until the queue has come this far.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the event is alive.
        self.api.check(unsafe { (self.api.event_wait)(self.owned.handle) })
    }

    /// Whether the queue has come this far.
    pub fn is_complete(&self) -> Result<bool> {
        let mut answer = 0;
        // SAFETY: the event is alive, and it writes one number.
        self.api.check(unsafe { (self.api.event_is_complete)(self.owned.handle, &mut answer) })?;
        Ok(answer != 0)
    }

    /// Waits for both, which must come from [`Queue::timed`]. It is zero if the other is later.
    pub fn duration_since(&self, earlier: &Event) -> Result<Duration> {
        let mut seconds = 0.0;
        // SAFETY: both are alive, and it writes one number.
        self.api.check(unsafe { (self.api.event_seconds)(earlier.owned.handle, self.owned.handle, &mut seconds) })?;
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }
}
