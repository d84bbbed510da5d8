//! The pieces of text that built-in and custom kinds are both explained with.

const WIDTH: usize = 80;

pub(super) fn wrapped(text: &str, indent: usize) -> String {
    let mut out = String::new();
    for paragraph in text.split('\n').filter(|_| !text.is_empty()) {
        let mut line = String::new();
        for (index, word) in paragraph.split(' ').enumerate() {
            if index > 0 && line.len() + 1 + word.len() > WIDTH - indent {
                out += &format!("{:indent$}{}\n", "", std::mem::take(&mut line));
            } else if index > 0 {
                line.push(' ');
            }
            line.push_str(word);
        }
        out += &format!("{:indent$}{line}\n", "");
    }
    out
}

pub(super) fn choices_line(margin: &str, choices: &[&str]) -> String {
    let more = if choices.len() > 4 { ", ...." } else { "" };
    if choices.is_empty() {
        String::new()
    } else {
        format!("{margin}enum: {}{more}\n", choices[..choices.len().min(4)].join(", "))
    }
}

pub(super) fn field_heading(name: &str, label: &str, choices: &[&str]) -> String {
    let lines: String = choices.iter().map(|choice| format!("    {choice}\n")).collect();
    format!("FIELD: {name} <{label}>\n{}\n{lines}\n", if choices.is_empty() { "" } else { "ENUM:" })
}
