//! Opens and writes proof files, plain or compressed.

use crate::base::Result;
use crate::eval::host::{Context, file_error};
use std::io::{BufRead, Write};
use std::path::Path;

/// How every Zstandard file starts.
const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

pub fn open(context: &Context, path: &Path) -> Result<Box<dyn BufRead>> {
    let mut file = context.open(path)?;
    let failed = |cause| file_error("read", path, &cause);
    if !file.fill_buf().map_err(failed)?.starts_with(&MAGIC) {
        return Ok(file);
    }
    #[cfg(feature = "zstd")]
    return Ok(Box::new(std::io::BufReader::new(zstd::Decoder::with_buffer(file).map_err(failed)?)));
    #[cfg(not(feature = "zstd"))]
    Err(no_compression())
}

/// Like `Context::write`, and compressed if the name ends in `.zst`.
pub fn write(
    context: &Context,
    path: &Path,
    fill: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<()>,
) -> Result<()> {
    if path.extension().is_none_or(|extension| extension != "zst") {
        return context.write(path, fill);
    }
    #[cfg(feature = "zstd")]
    {
        let failed = |cause| file_error("write", path, &cause);
        let mut file = zstd::Encoder::new(context.host.create(path).map_err(failed)?, 0).map_err(failed)?;
        file.include_checksum(true).map_err(failed)?;
        fill(&mut |text| file.write_all(text.as_bytes()).map_err(failed))?;
        context.budget().check()?;
        file.finish().and_then(|file| file.finish()).map_err(failed)
    }
    #[cfg(not(feature = "zstd"))]
    Err(no_compression())
}

#[cfg(not(feature = "zstd"))]
fn no_compression() -> crate::base::Error {
    crate::base::Error::mistake("this build of ngame has no compression").with_advice("use a name without `.zst`")
}
