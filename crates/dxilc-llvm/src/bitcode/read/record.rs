//! Checked access to the values of records, and to what they refer to.

use dxilc_ir::Error;

use super::Result;

/// The values of a record that are not read yet.
#[derive(Clone, Copy)]
pub(super) struct Record<'r>(pub(super) &'r [u64]);

impl<'r> Record<'r> {
    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(|| error("a record is too short"))
    }

    #[inline(always)]
    pub(super) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub(super) fn next_u32(&mut self) -> Result<u32> {
        u32::try_from(self.next()?).map_err(|_| error("a number is too large"))
    }

    /// The next `count` values.
    pub(super) fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        let taken = slice(self.0, 0, count)?;
        self.0 = &self.0[taken.len()..];
        Ok(taken)
    }

    /// The value at `index`, or zero if the record ends before it.
    #[inline]
    pub(super) fn get(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

#[cold]
pub(super) fn error(message: &str) -> Box<Error> {
    Box::new(Error::unlocated(message))
}

#[cold]
pub(super) fn refuse<T>(message: &str) -> Result<T> {
    Err(error(message))
}

#[cold]
pub(super) fn malformed<T>(what: &str) -> Result<T> {
    refuse(&format!("malformed {what}"))
}

/// The entry with this number in a table of `what`.
#[inline(always)]
pub(super) fn entry<T: Copy>(table: &[T], id: u64, what: &str) -> Result<T> {
    match usize::try_from(id).ok().and_then(|index| table.get(index)) {
        Some(&entry) => Ok(entry),
        None => unknown(what, id),
    }
}

#[cold]
pub(super) fn unknown<T>(what: &str, id: u64) -> Result<T> {
    refuse(&format!("there is no {what} {id}"))
}

pub(super) fn slice<T>(items: &[T], start: u64, len: u64) -> Result<&[T]> {
    let find = || items.get(start.try_into().ok()?..)?.get(..len.try_into().ok()?);
    find().ok_or_else(|| error("a length or offset is out of range"))
}
