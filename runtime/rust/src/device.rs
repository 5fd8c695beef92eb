//! The machine's devices.

use crate::{sys, Result};

/// One of the devices that `spoke devices` lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Device(pub(crate) i32);

impl Device {
    /// All of them; none on a machine with no driver.
    pub fn all() -> Result<Vec<Device>> {
        let (api, mut count) = (sys::api()?, 0);
        // SAFETY: it writes one number.
        api.check(unsafe { (api.device_count)(&mut count) })?;
        Ok((0..count).map(Device).collect())
    }

    /// As the driver gives it.
    pub fn name(self) -> Result<String> {
        let (api, mut name) = (sys::api()?, std::ptr::null());
        // SAFETY: it writes one pointer.
        api.check(unsafe { (api.device_name)(self.0, &mut name) })?;
        // SAFETY: the name lasts as long as the process.
        Ok(unsafe { sys::text_at(name) })
    }

    /// Whether it is a GPU.
    pub fn is_gpu(self) -> Result<bool> {
        Ok(self.property(0)? != 0)
    }

    /// Many laptops' GPUs do not.
    pub fn has_f64(self) -> Result<bool> {
        Ok(self.property(1)? != 0)
    }

    /// Its cores or multiprocessors.
    pub fn compute_units(self) -> Result<u64> {
        self.property(2)
    }

    /// Of global memory.
    pub fn memory_bytes(self) -> Result<u64> {
        self.property(3)
    }

    /// For one work-group.
    pub fn local_memory_bytes(self) -> Result<u64> {
        self.property(4)
    }

    /// The most work-items in one work-group.
    pub fn max_group_size(self) -> Result<u64> {
        self.property(5)
    }

    fn property(self, which: i32) -> Result<u64> {
        let (api, mut value) = (sys::api()?, 0);
        // SAFETY: it writes one number.
        api.check(unsafe { (api.device_property)(self.0, which, &mut value) })?;
        Ok(value)
    }
}
