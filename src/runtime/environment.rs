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
    /// It is killed for lack of memory a moment after each start.
    Oom,
}

impl ImageBehaviour {
    pub const ALL: [ImageBehaviour; 6] =
        [Self::Ok, Self::Missing, Self::Unready, Self::Crash, Self::Forever, Self::Oom];

    pub fn name(self) -> &'static str {
        ["ok", "missing", "unready", "crash", "forever", "oom"][self as usize]
    }
}

#[derive(Clone, PartialEq)]
pub struct Environment {
    /// The images whose behaviour `sim image` has set.
    pub images: Vec<(Text, ImageBehaviour)>,
    /// Nodes that have stopped reporting, and since when.
    pub silent_nodes: Vec<(Text, Time)>,
    /// The CPU, in thousandths of a core, that the users of a workload keep busy in all.
    pub loads: Vec<(Key, i64)>,
    /// The bytes of memory that the pods of a workload hold in all.
    pub(crate) memory_loads: Vec<(Key, i64)>,
}

impl Default for Environment {
    fn default() -> Environment {
        let images = MISSING_FROM_THE_START.map(|image| (image.into(), ImageBehaviour::Missing)).into();
        Environment { images, silent_nodes: Vec::new(), loads: Vec::new(), memory_loads: Vec::new() }
    }
}

impl Environment {
    pub fn image(&self, image: &str) -> ImageBehaviour {
        self.image_override(image).unwrap_or(ImageBehaviour::Ok)
    }

    /// `None` if the image does what it does by itself.
    pub fn image_override(&self, image: &str) -> Option<ImageBehaviour> {
        self.images.iter().find(|(each, _)| **each == *image).map(|(_, behaviour)| *behaviour)
    }

    pub fn silent_since(&self, node: &str) -> Option<Time> {
        self.silent_nodes.iter().find(|(each, _)| **each == *node).map(|(_, since)| *since)
    }

    pub fn load(&self, workload: &Key) -> Option<i64> {
        self.loads.iter().find(|(each, _)| each == workload).map(|(_, load)| *load)
    }
}
