//! The world outside the API: which images work, which machines are off, how busy the users are.

use crate::api::{Key, Time};
use crate::value::Text;

/// Typos that tutorials make on purpose.
const MISSING_FROM_THE_START: [&str; 3] = ["nginx:1.91", "nginx:1.161", "nginx:sometag"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageBehaviour {
    Ok,
    Missing,
    Unready,
    Crash,
    Forever,
}

impl ImageBehaviour {
    pub const ALL: [ImageBehaviour; 5] = [Self::Ok, Self::Missing, Self::Unready, Self::Crash, Self::Forever];

    pub fn name(self) -> &'static str {
        ["ok", "missing", "unready", "crash", "forever"][self as usize]
    }
}

#[derive(Clone, PartialEq)]
pub struct Environment {
    /// The images that do something other than run.
    pub images: Vec<(Text, ImageBehaviour)>,
    /// Nodes that have stopped reporting, and since when.
    pub silent_nodes: Vec<(Text, Time)>,
    /// The CPU, in thousandths of a core, that the users of a workload keep busy in all.
    pub loads: Vec<(Key, i64)>,
}

impl Default for Environment {
    fn default() -> Environment {
        let images = MISSING_FROM_THE_START.map(|image| (image.into(), ImageBehaviour::Missing)).into();
        Environment { images, silent_nodes: Vec::new(), loads: Vec::new() }
    }
}

impl Environment {
    pub fn image(&self, image: &str) -> ImageBehaviour {
        self.images.iter().find(|(each, _)| **each == *image).map_or(ImageBehaviour::Ok, |(_, behaviour)| *behaviour)
    }

    pub fn silent_since(&self, node: &str) -> Option<Time> {
        self.silent_nodes.iter().find(|(each, _)| **each == *node).map(|(_, since)| *since)
    }

    pub fn load(&self, workload: &Key) -> Option<i64> {
        self.loads.iter().find(|(each, _)| each == workload).map(|(_, load)| *load)
    }
}
