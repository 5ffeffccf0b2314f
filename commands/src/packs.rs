//! The built-in packs, and each server's own on top of them.
//!
//! A server's packs are decoded once. Beside them the store keeps a digest of their bytes, so one
//! small read tells whether the decoded copy is still theirs.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use volley_rules::internal::StoredPack;
use volley_rules::{Library, Pack, PackError};

use crate::cache::Cache;
use crate::request::Place;
use crate::view::{View, ViewError, Write};
use crate::{keys, stored};

/// The stored bytes of the servers' packs that are kept decoded.
const CACHE_SIZE: usize = 16 << 20;

#[derive(Debug)]
pub(crate) struct Packs {
    pub(crate) built_in: Library,
    pub(crate) sources: Vec<BuiltInSource>,
    cache: Cache<Decoded>,
}

#[derive(Debug)]
pub(crate) struct BuiltInSource {
    pub(crate) name: String,
    pub(crate) text: String,
}

/// One of a server's packs, as it is stored.
pub(crate) struct EncodedPack {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

/// All the packs that a server plays with.
#[derive(Clone)]
pub(crate) struct ServerLibrary {
    pub(crate) library: Library,
    /// The stored bytes of the server's own packs.
    pub(crate) bytes: usize,
    /// Stores the digest, where the packs were stored without it.
    pub(crate) missing_digest: Option<Write>,
}

struct Decoded {
    library: Library,
    digest: Vec<u8>,
    bytes: usize,
}

impl Packs {
    pub(crate) fn new(texts: &[&str]) -> Result<Self, PackError> {
        let (mut built_in, mut sources) = (Library::default(), Vec::new());
        for text in texts {
            let name;
            (built_in, name) = match built_in.with_shelved(text) {
                Some(shelved) => shelved,
                None => {
                    let pack = Pack::parse(text, &built_in)?;
                    let name = pack.name().to_owned();
                    (built_in.with(pack), name)
                }
            };
            sources.push(BuiltInSource { name, text: (*text).to_owned() });
        }
        Ok(Self { built_in, sources, cache: Cache::new(CACHE_SIZE) })
    }

    pub(crate) fn of_server(
        &self,
        place: &Place,
        store: &dyn View,
    ) -> Result<ServerLibrary, ViewError> {
        let (server, digest_key) = (keys::server(place), keys::packs_digest(place));
        let (cached, stored_digest) = (self.cache.get(&server), store.get(&digest_key)?);
        if let Some(cached) = cached.filter(|it| Some(&it.digest) == stored_digest.as_ref()) {
            let (library, bytes) = (cached.library.clone(), cached.bytes);
            return Ok(ServerLibrary { library, bytes, missing_digest: None });
        }
        let packs = EncodedPack::all(place, store)?;
        if packs.is_empty() {
            return Ok(ServerLibrary {
                library: self.built_in.clone(),
                bytes: 0,
                missing_digest: None,
            });
        }
        let digest = digest(&packs)?;
        let bytes = packs.iter().map(|pack| pack.bytes.len()).sum();
        let library = match self.cache.get(&server).filter(|cached| cached.digest == digest) {
            Some(cached) => cached.library.clone(),
            None => {
                let library = self.with(&packs)?;
                let decoded = Decoded { library: library.clone(), digest: digest.clone(), bytes };
                self.cache.put(server, Arc::new(decoded), bytes);
                library
            }
        };
        let is_stored = stored_digest.as_ref() == Some(&digest);
        Ok(ServerLibrary {
            library,
            bytes,
            missing_digest: (!is_stored).then_some(Write::Put(digest_key, digest)),
        })
    }

    /// The built-in packs with `packs` on top.
    pub(crate) fn with<'p>(
        &self,
        packs: impl IntoIterator<Item = &'p EncodedPack>,
    ) -> Result<Library, ViewError> {
        let packs = packs.into_iter().map(|pack| stored::decode::<StoredPack>(&pack.bytes));
        let packs = packs.collect::<Result<Vec<StoredPack>, ViewError>>()?;
        self.built_in.clone().with_stored(packs).map_err(ViewError::new)
    }

    /// Drops what was decoded from keys that are being erased.
    pub(crate) fn forget(&self, prefix: &str) {
        self.cache.forget(prefix);
    }
}

impl EncodedPack {
    /// The names of a server's packs, in the order that they are layered.
    pub(crate) fn names(place: &Place, store: &dyn View) -> Result<Vec<String>, ViewError> {
        stored::read_or_default(store, &keys::pack_names(place))
    }

    pub(crate) fn all(place: &Place, store: &dyn View) -> Result<Vec<Self>, ViewError> {
        let mut packs = Vec::new();
        for name in Self::names(place, store)? {
            packs.extend(store.get(&keys::pack(place, &name))?.map(|bytes| Self { name, bytes }));
        }
        Ok(packs)
    }

    /// The writes that list `packs` as all of a server's. Every change to a pack needs them.
    pub(crate) fn index(place: &Place, packs: &[Self]) -> Result<[Write; 2], ViewError> {
        let names: Vec<&str> = packs.iter().map(|pack| pack.name.as_str()).collect();
        Ok([
            stored::put(keys::pack_names(place), &names)?,
            Write::Put(keys::packs_digest(place), digest(packs)?),
        ])
    }

    pub(crate) fn decode(&self, library: &Library) -> Result<Pack, ViewError> {
        stored::decode::<StoredPack>(&self.bytes)?.load(library).map_err(ViewError::new)
    }
}

/// A hash of some packs in their order, as it is stored.
fn digest(packs: &[EncodedPack]) -> Result<Vec<u8>, ViewError> {
    // JSON shows where each pack ends, so no two lists of packs have the same bytes.
    let hash = packs.iter().fold(Sha256::new(), |hash, pack| hash.chain_update(&pack.bytes));
    stored::encode(&format!("{:x}", hash.finalize()))
}
