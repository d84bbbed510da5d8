//! From the blocks of a Markdown file to a lesson.

use super::markdown::{self, Form, Node};
use super::verifying::verify_blocks;
use super::{Lesson, Part, Task, VERSION};
use crate::phrase::Phrase;
use crate::runtime::Rules;
use crate::say;
use crate::shell::{File, commands_in, transcript};
use crate::value::{Value, yaml};

const MOST_BYTES: usize = 1 << 20;

/// What it takes to play a lesson, beside its parts.
#[derive(Clone)]
pub(super) struct Staging {
    pub rules: Rules,
    /// For each part, the line of each command of its set-up.
    pub setup_lines: Vec<Vec<usize>>,
}

/// The text as any editor shows it. Web pages and word processors bring in non-breaking spaces unseen.
fn normalised(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

/// The commands of a fenced block, each with the line on which it starts.
fn numbered_commands(block: &Node) -> Vec<(String, usize)> {
    let text = block.text();
    let mut lines = text.lines().zip(block.line + 1..);
    let numbered = |command: String| {
        let mut find = |wanted: &str| lines.find(|(line, _)| line.trim() == wanted.trim()).map(|(_, number)| number);
        let numbers: Vec<usize> = command.lines().filter_map(&mut find).collect();
        (command, numbers.first().copied().unwrap_or(block.line))
    };
    commands_in(&text).into_iter().map(numbered).collect()
}

pub(super) fn at_line(line: usize, why: Phrase) -> Phrase {
    say!("Line {line}: {why}", line, why)
}

impl Lesson {
    pub fn parse(text: &str) -> Result<Lesson, Phrase> {
        Lesson::read(text).map(|(lesson, _)| lesson)
    }

    pub(super) fn read(text: &str) -> Result<(Lesson, Staging), Phrase> {
        if text.len() > MOST_BYTES {
            return Err(say!("A lesson can be 1 MiB at most."));
        }
        let (mut lesson, mut part) = (Lesson::default(), Part { line: 1, ..Part::default() });
        let mut staging = Staging { rules: Rules::AssumedImages, setup_lines: vec![Vec::new()] };
        for block in markdown::parse(&normalised(text)) {
            let line = block.line;
            match block.form {
                Form::Heading(1) if lesson.title.is_empty() => {
                    (lesson.title, part.title) = (block.text(), block.text())
                }
                Form::Heading(1 | 2) => {
                    // What comes before the first part's heading, if it is only set-up, belongs to that part.
                    if !lesson.parts.is_empty() || !part.prose.is_empty() || !part.tasks.is_empty() || part.line > 1 {
                        let next = Part { view: part.view.lasting(), ..Part::default() };
                        lesson.parts.push(std::mem::replace(&mut part, next));
                        staging.setup_lines.push(Vec::new());
                    }
                    (part.title, part.line) = (block.text(), line);
                }
                Form::Heading(3) => {
                    part.tasks.push(Task { title: block.children, line, view: part.view.clone(), ..Task::default() })
                }
                _ => part.take(block, &mut staging).map_err(|why| at_line(line, why))?,
            }
        }
        lesson.parts.push(part);
        if lesson.title.is_empty() {
            return Err(say!("A lesson needs a title: a line that starts with `# `."));
        }
        for part in &lesson.parts {
            if let Some(task) = part.tasks.iter().find(|task| task.check.is_empty() && task.choices.is_empty()) {
                verify_blocks(part)?;
                let why = say!(
                    "`###` starts a task, which needs a `check` block or a list of choices. For a plain heading, use `####`."
                );
                return Err(at_line(task.line, why));
            }
        }
        Ok((lesson, staging))
    }
}

impl Part {
    fn take(&mut self, block: Node, staging: &mut Staging) -> Result<(), Phrase> {
        let role = match &block.form {
            Form::FrontMatter => "settings",
            Form::Fence(words) => words.split_whitespace().nth(1).unwrap_or_default(),
            _ => "",
        };
        match (role, role.strip_prefix("file="), self.tasks.last_mut()) {
            ("settings", ..) => self.configure(&block.text(), &mut staging.rules)?,
            ("setup", _, None) => {
                for (command, line) in numbered_commands(&block) {
                    self.setup.push(command);
                    staging.setup_lines.last_mut().into_iter().for_each(|lines| lines.push(line));
                }
            }
            (_, Some(name), None) if !name.is_empty() => {
                self.files.push(File { name: name.trim_matches('"').into(), text: block.text().into() })
            }
            ("check", _, Some(task)) => {
                let entries = transcript::parse(&block.text());
                if entries.is_empty() {
                    return Err(say!("A check needs a command after `$ `, with what it should print below it."));
                }
                task.check.extend(entries);
            }
            ("solution", _, Some(task)) => task.solution.extend(commands_in(&block.text())),
            ("", _, Some(task)) => task.take(block)?,
            ("", _, None) => self.prose.push(block),
            (.., None) => {
                return Err(say!(
                    "Before the first task, a block can be `setup`, `file=NAME` or `settings`, but not {role}.",
                    role
                ));
            }
            _ => {
                return Err(say!("In a task, a block can be `check`, `solution` or `settings`, but not {role}.", role));
            }
        }
        Ok(())
    }

    fn configure(&mut self, text: &str, rules: &mut Rules) -> Result<(), Phrase> {
        let settings = yaml::parse_one(text).map_err(|error| error.note.advice)?;
        if !settings.is_map() && !settings.is_null() {
            return Err(say!("Settings are lines such as `highlight: chart`."));
        }
        for (key, value) in settings.entries() {
            match (&**key, value, self.tasks.last_mut()) {
                ("kubestep", Value::Int(1), _) => *rules = Rules::AssumedImages,
                ("kubestep", Value::Int(VERSION), _) => *rules = Rules::RunningContainers,
                ("kubestep", ..) => {
                    return Err(say!(
                        "This kubestep reads lessons of formats 1 and 2, not {version}.",
                        version = value.to_string()
                    ));
                }
                ("fresh", Value::Bool(is_fresh), None) => self.is_fresh = *is_fresh,
                (_, _, Some(task)) => task.view.set(key, value)?,
                (_, _, None) => self.view.set(key, value)?,
            }
        }
        Ok(())
    }
}

/// Whether a list item is ticked, if it starts with a box.
fn checkbox(item: &Node) -> Option<bool> {
    match item.children.first()? {
        Node { form: Form::Checkbox(is_checked), .. } => Some(*is_checked),
        paragraph @ Node { form: Form::Element("p"), .. } => checkbox(paragraph),
        _ => None,
    }
}

impl Task {
    fn take(&mut self, block: Node) -> Result<(), Phrase> {
        let is_list = matches!(block.form, Form::Element("ul" | "ol"));
        if is_list && block.children.iter().any(|item| checkbox(item).is_some()) {
            let right: Vec<usize> =
                (0..block.children.len()).filter(|at| checkbox(&block.children[*at]) == Some(true)).collect();
            let ([answer], true) = (&right[..], self.choices.is_empty()) else {
                return Err(say!("A question has one list of choices, and one `[x]` marks the right one."));
            };
            (self.answer, self.choices) = (*answer, block.children.into_iter().map(|item| item.children).collect());
        } else if block.form == Form::Element("blockquote") {
            self.hints.push(block);
        } else if self.choices.is_empty() && self.check.is_empty() && self.solution.is_empty() {
            self.prose.push(block);
        } else {
            self.afterword.push(block);
        }
        Ok(())
    }
}
