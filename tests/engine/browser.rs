//! A stand-in for the browser, which carries out the page's effects.

use kubestep::phrase::Phrase;
use kubestep::shell::{Download, Reply};
use kubestep::workspace::page::{
    Action, CallId, DialogAction, EditorFile, Effect, LessonAction, Options, Request, State, StepEvent, TerminalAction,
    Timer, update,
};
use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};

/// Timers fire, and downloads end, only when a test says so.
pub struct Tab {
    pub state: State,
    pub timers: Vec<Timer>,
    pub fetching: Vec<Download>,
    /// Each address on the web as it was typed, and as it is fetched.
    pub asked: Vec<(String, String)>,
    pub replies: Vec<(CallId, Reply)>,
    pub opened: Vec<bool>,
    pub steps: Vec<StepEvent>,
    pub editor: Option<EditorFile>,
    pub prompt: String,
    /// Until it is set, the page lacks both downloads.
    pub has_downloads: bool,
    /// The test itself then brings the answer for a lesson.
    pub is_lesson_slow: bool,
    /// The folder from which lessons come.
    pub language: &'static str,
    progress: BTreeMap<String, String>,
    calls: u32,
}

impl Tab {
    /// Its clock jumps a second each time it is read, so that every slice is as short as it can be.
    pub fn new(options: &Options) -> Tab {
        let time = Cell::new(0.0);
        let mut tab = Tab {
            state: State::new(options, move || time.replace(time.get() + 1000.0)),
            timers: Vec::new(),
            fetching: Vec::new(),
            asked: Vec::new(),
            replies: Vec::new(),
            opened: Vec::new(),
            steps: Vec::new(),
            editor: None,
            prompt: String::new(),
            has_downloads: true,
            is_lesson_slow: false,
            language: "en",
            progress: BTreeMap::new(),
            calls: 0,
        };
        for effect in tab.state.take_effects() {
            assert_eq!(tab.carry_out(effect), None);
        }
        tab
    }

    pub fn blank() -> Tab {
        Tab::new(&Options { is_blank: true, ..Options::default() })
    }

    /// Applies an action, and then those that its effects bring back at once.
    pub fn send(&mut self, action: Action) {
        let mut actions = VecDeque::from([action]);
        while let Some(action) = actions.pop_front() {
            let apply = || update(&mut self.state, action);
            let effects = if self.has_downloads { apply() } else { Download::withheld(apply) };
            actions.extend(effects.into_iter().filter_map(|effect| self.carry_out(effect)));
        }
    }

    fn carry_out(&mut self, effect: Effect) -> Option<Action> {
        match effect {
            Effect::SetTimer(timer, _) => self.timers.push(timer),
            Effect::Fetch(download) => self.fetching.push(download),
            Effect::FetchAddress { address, source } => self.asked.push((address.to_string(), source)),
            Effect::Reply(call, reply) => self.replies.push((call, reply)),
            Effect::Opened(_, is_whole) => self.opened.push(is_whole),
            Effect::ReportStep(step) => self.steps.push(step),
            Effect::ShowFile(file) => self.editor = Some(file),
            Effect::FillPrompt { before, after, .. } => self.prompt = [before, after].concat(),
            Effect::WriteProgress(lesson, progress) => _ = self.progress.insert(lesson.to_string(), progress),
            Effect::ReadProgress(lesson) => {
                let progress = self.progress.get(&*lesson).cloned().unwrap_or_default();
                return Some(Action::Lesson(LessonAction::ProgressRead(lesson, progress)));
            }
            Effect::FetchLesson(_) if self.is_lesson_slow => {}
            Effect::FetchLesson(name) => {
                let text = std::fs::read_to_string(format!("lessons/{}/{name}.md", self.language));
                let text = text.map_err(|error| Phrase::verbatim(&error.to_string()));
                return Some(Action::Lesson(LessonAction::Fetched(name, text)));
            }
            Effect::Pack(code) => return Some(Action::Dialog(DialogAction::Packed { site: String::new(), code })),
            _ => {}
        }
        None
    }

    /// Returns whether that timer was set.
    pub fn fire(&mut self, timer: Timer) -> bool {
        let Some(index) = self.timers.iter().position(|each| *each == timer) else { return false };
        self.timers.remove(index);
        self.send(Action::Timer(timer));
        true
    }

    /// Lets all that runs at full speed come to its end, or to a download.
    pub fn settle(&mut self) {
        while self.fire(Timer::Slice) {}
    }

    /// Ends the downloads that are under way. They fail unless `has_downloads` is set.
    pub fn end_downloads(&mut self) {
        for download in std::mem::take(&mut self.fetching) {
            self.send(Action::Fetched(download));
        }
        self.settle();
    }

    fn next_call(&mut self) -> CallId {
        self.calls += 1;
        CallId(self.calls)
    }

    pub fn start_exec(&mut self, line: &str) -> CallId {
        let call = self.next_call();
        self.send(Action::Exec(call, line.into()));
        call
    }

    #[track_caller]
    pub fn exec(&mut self, line: &str) -> Reply {
        let call = self.start_exec(line);
        self.settle();
        self.replies.pop_if(|(answered, _)| *answered == call).expect("the call is answered").1
    }

    pub fn enter(&mut self, line: &str) {
        self.send(Action::Terminal(TerminalAction::Enter(line.into())));
        self.settle();
    }

    pub fn open(&mut self, request: Request) {
        let call = self.next_call();
        self.send(Action::Open(request, Some(call)));
        self.settle();
    }

    /// A new tab that has opened what this one would save.
    pub fn reloaded(&self) -> Tab {
        let mut tab = Tab::blank();
        tab.open(Request { is_first: true, ..Request::work(&self.state.snapshot().work) });
        tab
    }

    pub fn position(&self) -> usize {
        self.state.playground.session.sim.position()
    }

    pub fn notice(&self) -> String {
        self.state.playground.notice.as_ref().map(Phrase::to_string).unwrap_or_default()
    }
}
