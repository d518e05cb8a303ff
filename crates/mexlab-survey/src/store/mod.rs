//! A survey's folder: a manifest, and one Parquet part for each finished chunk.
//!
//! The manifest never changes and each part appears whole under a fixed name. So machines can share a folder
//! with no lock, and neither a kill nor a second run can double a row.

mod part;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Mutex,
};

use mexlab_core::{Budget, Error, Result, file};
use serde::{Deserialize, Serialize};

use crate::{Storage, Survey};

const FORMAT: &str = "mexlab-survey";
const VERSION: u32 = 1;

/// The underscore makes readers of Parquet folders pass over it.
const MANIFEST: &str = "_manifest.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Manifest {
    format: String,
    version: u32,
    /// Everything that decides the rows.
    survey: BTreeMap<String, String>,
    rulesets: u64,
    chunk_size: u64,
    columns: Vec<String>,
}

/// The folder of one survey.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
}

impl Manifest {
    fn of(survey: &Survey, identity: BTreeMap<String, String>) -> Self {
        let computed = (0..survey.columns().len()).filter(|&column| survey.computes(column));
        let columns = computed.map(|column| survey.columns()[column].name.clone()).collect();
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            survey: identity,
            rulesets: survey.count(),
            chunk_size: survey.chunk_size(),
            columns,
        }
    }

    /// Why the folder with this manifest cannot serve the survey that `wanted` describes.
    fn objection(&self, wanted: &Self) -> Option<String> {
        if self.version != VERSION {
            return Some(format!("has format version {}, which needs a newer mexlab", self.version));
        }
        let shown =
            |value: Option<&String>| value.map_or("not given".to_owned(), |value| format!("`{value}`"));
        if let Some(key) = self
            .survey
            .keys()
            .chain(wanted.survey.keys())
            .find(|key| self.survey.get(*key) != wanted.survey.get(*key))
        {
            let (theirs, ours) = (shown(self.survey.get(key)), shown(wanted.survey.get(key)));
            return Some(format!("holds a different survey: its {key} is {theirs}, and here it is {ours}"));
        }
        if (self.rulesets, self.chunk_size) != (wanted.rulesets, wanted.chunk_size) {
            return Some("has a damaged manifest".to_owned());
        }
        let missing = wanted.columns.iter().find(|column| !self.columns.contains(column));
        missing.map(|column| format!("holds this survey without the column `{column}`"))
    }

    /// Takes on the columns that the folder has, so that all its parts have the same.
    fn adopt(&self, survey: &mut Survey) {
        survey.extras = self.columns.iter().filter_map(|name| survey.column(name)).collect();
    }

    /// What ties a part to its survey and its place.
    fn seal(&self, chunk: u64) -> String {
        format!("{} {chunk}", serde_json::to_string(&(&self.survey, &self.columns)).unwrap_or_default())
    }
}

impl Folder {
    /// Opens or starts the folder of `survey`. `identity` names all that decides its rows. A folder that holds
    /// anything else is refused untouched.
    pub fn open(path: &Path, survey: &mut Survey, identity: BTreeMap<String, String>) -> Result<Self> {
        let (wanted, manifest_path) = (Manifest::of(survey, identity), path.join(MANIFEST));
        let refusal = |why: &str| {
            Error::input(format!("the folder {} {why}", path.display()))
                .with_help("name another folder with --out")
        };
        fs::create_dir_all(path).map_err(|cause| Error::file("create", path, &cause))?;
        let listing = fs::read_dir(path).map_err(|cause| Error::file("read", path, &cause))?;
        // Looked at before the manifest, which another shard writes before any part.
        let occupied = listing.flatten().any(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        if !manifest_path.exists() {
            if occupied {
                return Err(refusal("is not empty, and holds no survey"));
            }
            let created = file::create_atomically(&manifest_path, |out| {
                serde_json::to_writer_pretty(&mut *out, &wanted)?;
                writeln!(out)
            });
            // Of shards that start together, one writes the manifest and the others read it.
            if !manifest_path.exists() {
                created?;
            }
        }
        let manifest = serde_json::from_str::<Manifest>(&file::read_string(&manifest_path)?).ok();
        let manifest = manifest
            .filter(|manifest| manifest.format == FORMAT)
            .ok_or_else(|| refusal("has a damaged manifest"))?;
        if let Some(objection) = manifest.objection(&wanted) {
            return Err(refusal(&objection));
        }
        manifest.adopt(survey);
        let folder = Self { path: path.to_owned(), manifest };
        // Readers of Parquet learn the columns from a part, so a survey of nothing has one with no rows.
        if survey.count() == 0 && !folder.has(0)? {
            folder.save(survey, 0, &[])?;
        }
        Ok(folder)
    }

    fn part_path(&self, chunk: u64) -> PathBuf {
        self.path.join(format!("part-{chunk:06}.parquet"))
    }

    /// The bytes of a chunk's part, if it is there and undamaged.
    fn whole_part(&self, chunk: u64) -> Result<Option<Vec<u8>>> {
        match fs::read(self.part_path(chunk)) {
            Ok(bytes) => Ok(part::is_whole(&bytes, &self.manifest.seal(chunk)).then_some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::file("read", &self.part_path(chunk), &cause)),
        }
    }

    /// Whether a chunk is finished.
    pub fn has(&self, chunk: u64) -> Result<bool> {
        Ok(self.whole_part(chunk)?.is_some())
    }

    /// The manifest as JSON, for a machine that solves parts with no sight of the folder.
    pub fn manifest(&self) -> String {
        serde_json::to_string(&self.manifest).unwrap_or_default()
    }

    /// Solves one chunk into the bytes of its part, for the folder that has this manifest.
    pub fn solve_part(survey: &mut Survey, manifest: &str, chunk: u64, budget: &Budget) -> Result<Vec<u8>> {
        let manifest: Manifest =
            serde_json::from_str(manifest).map_err(|_| Error::input("this is not a survey's manifest"))?;
        manifest.adopt(survey);
        let parcel = Parcel { manifest, bytes: Mutex::default() };
        survey.run_chunk(chunk, &parcel, budget)?;
        Ok(parcel.bytes.into_inner().unwrap_or_default())
    }

    /// Adds a part that was solved elsewhere.
    pub fn add_part(&self, chunk: u64, bytes: &[u8]) -> Result<()> {
        if !part::is_whole(bytes, &self.manifest.seal(chunk)) {
            return Err(Error::input(format!(
                "this is not part {chunk} of the survey in {}",
                self.path.display()
            )));
        }
        file::write_atomically(&self.part_path(chunk), |out| out.write_all(bytes))
    }
}

impl Storage for Folder {
    fn load(&self, survey: &Survey, chunk: u64) -> Result<Option<Vec<i64>>> {
        self.whole_part(chunk)?.map(|bytes| part::decode(survey, bytes)).transpose()
    }

    fn save(&self, survey: &Survey, chunk: u64, rows: &[i64]) -> Result<()> {
        self.add_part(chunk, &part::encode(survey, rows, &self.manifest.seal(chunk))?)
    }
}

/// A part on its way to a folder elsewhere.
struct Parcel {
    manifest: Manifest,
    bytes: Mutex<Vec<u8>>,
}

impl Storage for Parcel {
    fn load(&self, _: &Survey, _: u64) -> Result<Option<Vec<i64>>> {
        Ok(None)
    }

    fn save(&self, survey: &Survey, chunk: u64, rows: &[i64]) -> Result<()> {
        let encoded = part::encode(survey, rows, &self.manifest.seal(chunk))?;
        self.bytes.lock().into_iter().for_each(|mut bytes| bytes.clone_from(&encoded));
        Ok(())
    }
}
