//! Markdown as a tree that holds no markup: HTML in it is text, and only web addresses are links.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

/// Deeper structure is flattened, so that no walk of the tree can run out of stack.
const MOST_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Text(String),
    Heading(usize),
    /// A fenced block, with the words after its opening fence.
    Fence(String),
    FrontMatter,
    Link(String),
    Checkbox(bool),
    /// An HTML element that needs no attributes, by its name.
    Element(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub form: Form,
    pub line: usize,
    pub children: Vec<Node>,
}

impl Node {
    pub fn text(&self) -> String {
        match &self.form {
            Form::Text(text) => text.clone(),
            _ => self.children.iter().map(Node::text).collect(),
        }
    }
}

fn form_of(tag: Tag, is_in_head: bool) -> Form {
    Form::Element(match tag {
        Tag::Heading { level, .. } => return Form::Heading(level as usize),
        Tag::CodeBlock(CodeBlockKind::Fenced(words)) => return Form::Fence(words.to_string()),
        Tag::CodeBlock(CodeBlockKind::Indented) => return Form::Fence(String::new()),
        Tag::MetadataBlock(_) => return Form::FrontMatter,
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }
            if dest_url.starts_with("https://") || dest_url.starts_with("http://") =>
        {
            return Form::Link(dest_url.to_string());
        }
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell if is_in_head => "th",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        _ => "span",
    })
}

/// The blocks of a document.
pub fn parse(text: &str) -> Vec<Node> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut open = vec![Node { form: Form::Element("div"), line: 1, children: Vec::new() }];
    let mut flattened = 0;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let node = |form| Node { form, line: breaks.partition_point(|at| *at < range.start) + 1, children: Vec::new() };
        let words = |words: &str| node(Form::Text(words.into()));
        let finished = match event {
            Event::Start(_) if open.len() > MOST_DEPTH => {
                flattened += 1;
                None
            }
            Event::End(_) if flattened > 0 => {
                flattened -= 1;
                None
            }
            Event::Start(tag) => {
                let is_in_head = matches!(&open[..], [.., table, _] if table.children.is_empty());
                open.push(node(form_of(tag, is_in_head)));
                None
            }
            Event::End(_) => open
                .pop()
                .filter(|block| !text[range.clone()].starts_with("<!--") || !block.text().trim_end().ends_with("-->")),
            Event::InlineHtml(html) if html.starts_with("<!--") => None,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Some(words(&text)),
            Event::Code(code) => Some(Node { children: vec![words(&code)], ..node(Form::Element("code")) }),
            // Chinese has no spaces, so a wrapped line must not gain one.
            Event::SoftBreak => text[..range.start].ends_with(|last: char| last < '\u{2e80}').then(|| words(" ")),
            Event::HardBreak => Some(node(Form::Element("br"))),
            Event::Rule => Some(node(Form::Element("hr"))),
            Event::TaskListMarker(is_checked) => Some(node(Form::Checkbox(is_checked))),
            _ => None,
        };
        if let Some(parent) = open.last_mut() {
            parent.children.extend(finished);
        }
    }
    open.pop().map(|root| root.children).unwrap_or_default()
}
