//! Arenas as JSON. Each game takes the keys that it needs, and refuses the rest.

use mexlab_core::{Budget, Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Arena, Graph, Input, Vertex, json};

/// The keys of a JSON arena that no game has taken yet.
#[derive(Clone, Debug)]
pub struct Description {
    keys: Map<String, Value>,
    asked: Vec<&'static str>,
    pub(crate) budget: Budget,
}

impl Description {
    /// Reads one JSON object.
    pub fn read(input: &Input) -> Result<Self> {
        Ok(Self { keys: json::object(input)?, asked: Vec::new(), budget: input.budget.clone() })
    }

    /// Whether `key` is there and not yet taken.
    pub fn has(&self, key: &str) -> bool {
        self.keys.get(key).is_some_and(|value| !value.is_null())
    }

    pub(crate) fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.asked.push(key);
        let value = self.keys.remove(key).unwrap_or_default();
        json::convert(value).map_err(|cause| Error::input(format!("`{key}`: {cause}")))
    }

    pub(crate) fn need<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<T> {
        self.take(key)?.ok_or_else(|| missing(key))
    }

    /// A list with one item for each vertex.
    pub(crate) fn each<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
        size: usize,
    ) -> Result<Option<Vec<T>>> {
        match self.take::<Vec<T>>(key)? {
            Some(list) if list.len() != size => {
                Err(Error::input(format!("`{key}` has {} items for {size} vertices", list.len())))
            }
            list => Ok(list),
        }
    }

    /// A set of vertices, as a mark for each vertex.
    pub(crate) fn set(&mut self, key: &'static str, size: usize) -> Result<Option<Vec<bool>>> {
        self.take::<Vec<Vertex>>(key)?.map(|members| marks(key, &members, size)).transpose()
    }

    /// Lists of successors, of which some may be empty.
    pub(crate) fn lists(&mut self, key: &'static str) -> Result<Graph> {
        let lists: Vec<Vec<Vertex>> = self.need(key)?;
        if lists.is_empty() {
            return Err(Error::input("the arena has no vertices"));
        }
        for (vertex, list) in lists.iter().enumerate() {
            if let Some(next) = list.iter().find(|&&next| next as usize >= lists.len()) {
                return Err(Error::input(format!(
                    "`{key}`: successor {next} of vertex {vertex} is not defined"
                )));
            }
        }
        Ok(lists.into_iter().collect())
    }

    pub(crate) fn graph(&mut self, key: &'static str) -> Result<Graph> {
        let graph = self.lists(key)?;
        match graph.vertices().find(|&vertex| graph.successors(vertex).is_empty()) {
            Some(vertex) => Err(Error::input(format!("`{key}`: vertex {vertex} has no successor"))
                .with_help("play never ends: give the vertex an edge to itself")),
            None => Ok(graph),
        }
    }

    pub(crate) fn arena(&mut self) -> Result<Arena> {
        let graph = self.graph("successors")?;
        let owners: Vec<u8> = self.each("owners", graph.size())?.ok_or_else(|| missing("owners"))?;
        match owners.iter().position(|&owner| owner > 1) {
            Some(vertex) => {
                Err(Error::input(format!("`owners`: the owner of vertex {vertex} must be 0 or 1")))
            }
            None => Ok(Arena::new(graph, owners)),
        }
    }

    /// The priorities that `priorities`, `buchi` or `cobuchi` gives.
    pub(crate) fn priorities(&mut self, size: usize) -> Result<Option<Vec<u64>>> {
        let from =
            |least: u64| move |set: Vec<bool>| set.iter().map(|&member| least + u64::from(member)).collect();
        let given = [
            self.each("priorities", size)?,
            self.set("buchi", size)?.map(from(1)),
            self.set("cobuchi", size)?.map(from(0)),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (first, None) => Ok(first),
            _ => Err(Error::input("give only one of `priorities`, `buchi` and `cobuchi`")),
        }
    }

    /// The sets of a Muller condition, as bit masks.
    pub(crate) fn family(&mut self, size: usize) -> Result<Vec<u32>> {
        const MOST: usize = 20;
        if size > MOST {
            return Err(Error::input(format!("a Muller game is limited to {MOST} vertices")));
        }
        let mask = |set: &Vec<Vertex>| {
            marks("family", set, size).map(|_| set.iter().fold(0, |mask, v| mask | 1 << v))
        };
        let mut family =
            self.need::<Vec<Vec<Vertex>>>("family")?.iter().map(mask).collect::<Result<Vec<u32>>>()?;
        family.sort_unstable();
        Ok(family)
    }

    /// The vertex that `start` names.
    pub fn start(&mut self, size: usize) -> Result<Option<Vertex>> {
        let start = self.take("start")?;
        marks("start", start.as_slice(), size).map(|_| start)
    }

    /// Refuses any key that was not taken. `game` is what has no use for it.
    pub fn finish(&self, game: &str) -> Result<()> {
        match self.keys.keys().find(|key| !["names", "comment"].contains(&key.as_str())) {
            Some(key) => Err(Error::input(format!("the key `{key}` does not apply to {game}"))
                .suggesting(key, self.asked.iter().copied())),
            None => Ok(()),
        }
    }
}

pub(crate) fn missing(key: &str) -> Error {
    Error::input(format!("the arena needs the key `{key}`"))
}

pub(crate) fn marks(key: &str, members: &[Vertex], size: usize) -> Result<Vec<bool>> {
    let mut marks = vec![false; size];
    for &member in members {
        let undefined = || Error::input(format!("`{key}`: vertex {member} is not defined"));
        *marks.get_mut(member as usize).ok_or_else(undefined)? = true;
    }
    Ok(marks)
}
