//! The prompts that are copied along with a tutorial's commands.

const LONGEST_PROMPT: usize = 200;

/// The length of the prompt that `text` starts with, or 0: `$ `, `% `, `[root@master01 ~]# `, `user@host:~$ `,
/// `user@host folder % `, or busybox's `/ # `.
pub fn length(text: &str) -> usize {
    let line = text.char_indices().take(LONGEST_PROMPT).take_while(|(_, letter)| *letter != '\n');
    let Some((at, _)) = line.into_iter().find(|(_, letter)| matches!(letter, '$' | '#' | '%')) else { return 0 };
    let (before, after) = (&text[..at], &text[at + 1..]);
    let is_prompt = if matches!(before, "" | "/ " | "~ ") {
        after.starts_with([' ', '\u{a0}'])
    } else {
        names_user_and_host(before)
    };
    if is_prompt { at + 1 } else { 0 }
}

fn names_user_and_host(text: &str) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let bracketed = text.strip_prefix('[').and_then(|inside| inside.trim_end().strip_suffix(']'));
    let Some((user, place)) = bracketed.unwrap_or(text).split_once('@') else { return false };
    let folder = place.trim_start_matches(is_in_name);
    !user.is_empty()
        && user.chars().all(is_in_name)
        && folder.len() < place.len()
        && (folder.is_empty() || folder.starts_with([':', ' ']))
        && folder.split_whitespace().count() <= 1
}
