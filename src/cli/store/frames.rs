//! The files of a store are runs of frames, each of which can be checked without the others.
//!
//! ```text
//! | "ngame 1\n" | the length of the contents: 4 bytes | a digest of the log's name and the contents: 16 bytes | contents |
//! ```

use crate::base::digest::{Digest, Digester};
use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// It has the version of the format, as the name of the folder does.
const MARK: &[u8; 8] = b"ngame 1\n";
const HEADER: usize = MARK.len() + 4 + 16;
/// No frame is as long, so a length that is has been damaged.
const TOO_LONG: u32 = 32 << 20;

fn header(log: &str, contents: &[u8]) -> Vec<u8> {
    let digest: Digest = Digester::default().bytes(log).bytes(contents).digest();
    [&MARK[..], &(contents.len() as u32).to_le_bytes(), &digest.to_le_bytes()].concat()
}

pub fn frame(log: &str, contents: &[u8]) -> Vec<u8> {
    [&header(log, contents)[..], contents].concat()
}

/// Reads the frames of one file of a log.
pub struct Frames<'a, R> {
    log: &'a str,
    file: BufReader<R>,
    at: u64,
    length: u64,
}

pub enum Found {
    /// The contents of a frame, and where it ends.
    Frame(Vec<u8>, u64),
    /// Bytes that are no frame. At the end of a file, they may yet become one.
    Damage,
}

impl<'a, R: Read + Seek> Frames<'a, R> {
    pub fn new(log: &'a str, mut file: R, at: u64) -> io::Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        file.seek(SeekFrom::Start(at))?;
        Ok(Self { log, file: BufReader::new(file), at, length })
    }

    pub fn next(&mut self) -> io::Result<Option<Found>> {
        let Some(room) = self.length.checked_sub(self.at + HEADER as u64) else {
            return Ok((std::mem::replace(&mut self.at, self.length) < self.length).then_some(Found::Damage));
        };
        let mut found = [0; HEADER];
        self.file.read_exact(&mut found)?;
        let length = u32::from_le_bytes(*found[MARK.len()..].first_chunk().expect("a header holds a length"));
        let is_plausible = found.starts_with(MARK) && length < TOO_LONG && u64::from(length) <= room;
        let mut contents = vec![0; if is_plausible { length as usize } else { 0 }];
        self.file.read_exact(&mut contents)?;
        let read = HEADER + contents.len();
        if is_plausible && header(self.log, &contents) == found {
            self.at += read as u64;
            return Ok(Some(Found::Frame(contents, self.at)));
        }
        let skipped = (1..HEADER).find(|&at| found[at] == MARK[0]).unwrap_or(HEADER);
        self.at += skipped as u64;
        self.file.seek_relative(skipped as i64 - read as i64)?;
        Ok(Some(Found::Damage))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contents of the frames, and whether there was damage.
    fn read(log: &str, file: &[u8]) -> (Vec<Vec<u8>>, bool) {
        let mut frames = Frames::new(log, io::Cursor::new(file), 0).unwrap();
        let mut read = (Vec::new(), false);
        while let Some(found) = frames.next().unwrap() {
            match found {
                Found::Frame(contents, _) => read.0.push(contents),
                Found::Damage => read.1 = true,
            }
        }
        read
    }

    #[test]
    fn damage_anywhere_is_noticed_and_costs_one_frame() {
        let contents = [&b"first"[..], b"ngame 1\n", b"third"].map(<[u8]>::to_vec);
        let frames = contents.each_ref().map(|contents| frame("log", contents));
        let file = frames.concat();
        assert_eq!(read("log", &file), (contents.to_vec(), false));
        assert_eq!(read("another log", &file), (Vec::new(), true));
        let owners = frames
            .iter()
            .enumerate()
            .flat_map(|(index, frame)| (0..frame.len()).map(move |at| (index, at)));
        for (byte, (index, within)) in owners.enumerate() {
            assert_eq!(read("log", &file[..byte]), (contents[..index].to_vec(), within > 0));
            let others = [&contents[..index], &contents[index + 1..]].concat();
            for bit in 0..8 {
                let mut flipped = file.clone();
                flipped[byte] ^= 1 << bit;
                assert_eq!(read("log", &flipped), (others.clone(), true));
            }
        }
    }
}
