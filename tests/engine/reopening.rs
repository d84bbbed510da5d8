//! Whatever is done in the page, a reload, the link and the exported transcript give the same cluster.
//!
//! `KUBESTEP_SEEDS=0..5000` tries more seeds than the few that CI has time for.

use crate::browser::Tab;
use crate::command_line::{kubestep, save};
use crate::support::Dice;
use kubestep::shell::{Session, transcript};
use kubestep::workspace::page::*;
use kubestep::workspace::saving::{self, Replay};
use kubestep::workspace::{ExecCall, Pane, Playground};
use std::ops::Range;

const QUICK_SEEDS: Range<u64> = 0..20;
/// These reopen the work while a call still runs in it, or finish a lesson's parts out of order.
const RARE_SEEDS: [u64; 3] = [281, 283, 2882];
const ACTIONS: usize = 40;

const LINES: &[&str] = &[
    "kubectl scale deployment web --replicas=5",
    "kubectl scale deployment web --replicas=2",
    "kubectl set image deployment/web nginx=nginx:1.29",
    "kubectl set image deployment/web nginx=nginx:1.91",
    "kubectl rollout undo deployment/web",
    "kubectl delete pods -l app=web",
    "kubectl get replicasets",
    "kubectl get deployment web -o yaml > copy.yaml",
    "kubectl create configmap files --from-file=web.yaml --dry-run=client -o yaml | kubectl apply -f -",
    "kubectl run ticker --image=busybox -- sh -c 'while true; do echo $RANDOM; sleep 3; done'",
    "kubectl exec deployment/web -- sh -c 'sleep 2; hostname > /tmp/name; curl -s web'",
    "kubectl logs -f ticker",
    "kubectl run once --image=busybox --restart=Never -i --rm -- wget -qO- web",
    // Moves along the timeline.
    "sim step 3",
    "sim step 20; kubectl label node node-1 stepped=yes --overwrite",
    "sim back 6",
    "sim back 4; kubectl annotate deployment web note=$N --overwrite",
    "sim step 9 > /dev/null; N=$(kubectl get pods --no-headers | wc -l); sim back 9; kubectl label node node-3 n=$N --overwrite",
    "sim rules 1",
    // Commands that wait, also in pasted blocks.
    "sim settle",
    "sim wait 7s",
    "sleep 2; kubectl scale deployment web --replicas=1",
    "kubectl rollout status deployment/web --timeout=40s",
    "kubectl rollout restart deployment/web\nkubectl rollout status deployment/web --timeout=30s\nkubectl label node node-1 a=b",
    "kubectl wait --for=condition=Available deployment/web --timeout=9s; kubectl wait --for=condition=Ready pod --all --timeout=5s; kubectl cordon node-3",
    "kubectl drain node-2 --ignore-daemonsets --timeout=60s && kubectl uncordon node-2",
    "kubectl get pods -w",
    "kubectl get replicasets -w > watched.txt",
    "kubectl edit deployment web",
    "kubectl edit service web",
    "kubectl label node node-1 c=d\nkubectl edit deployment/web\nsim settle\nkubectl label node node-1 c-",
    // The shell's own state.
    "N=7",
    "kubectl create namespace other; kubectl config set-context --current --namespace=other",
    "kubectl config set-context --current --namespace=default",
    "echo '# more' >> web.yaml",
    "rm copy.yaml",
    "cat <<EOF\n> quoted\n## heading\n$ prompt\nEOF",
    "false",
    "",
];

const DOWNLOADING_LINES: &[&str] = &[
    "kubectl explain pod.spec.nodeName; kubectl label node node-2 explained=yes --overwrite",
    "sim operator install thermostat; sim operator run thermostat && kubectl apply -f thermostat-sample.yaml",
];

/// Each action gets one step of a command that runs, so anything can come between two steps.
struct Visit {
    tab: Tab,
    dice: Dice,
    /// A call that a program makes on the playground itself, which does not wait for its turn as the page's do.
    call: Option<ExecCall>,
}

impl Visit {
    fn send(&mut self, action: Action) {
        self.tab.send(action);
    }

    /// The line may need a download, which then comes, fails, or is still awaited during the next action.
    fn enter_offline(&mut self, line: String) {
        self.tab.has_downloads = false;
        self.send(Action::Terminal(TerminalAction::Enter(line)));
        self.tab.has_downloads = self.dice.below(2) == 0;
        if self.dice.below(3) > 0 {
            self.tab.end_downloads();
        }
        self.tab.has_downloads = true;
    }

    fn pane(&mut self) -> Pane {
        if self.dice.below(3) == 0 { Pane::Second } else { Pane::First }
    }

    fn repeat(&mut self, most: usize, action: &Action) {
        (0..=self.dice.below(most)).for_each(|_| self.send(action.clone()));
    }

    fn act(&mut self) {
        let line = self.dice.pick(LINES).to_string();
        let action = match self.dice.below(32) {
            0..=4 => return self.repeat(8, &Action::Transport(TransportAction::Step)),
            5 => return self.repeat(3, &Action::Transport(TransportAction::Back)),
            6 => return self.repeat(10, &Action::Timer(Timer::Play)),
            7..=9 => return self.repeat(120, &Action::Timer(Timer::Slice)),
            10 | 11 => {
                let end = self.tab.state.playground.session.sim.end();
                let reach = if self.dice.below(4) == 0 { end } else { end.min(30) };
                Action::Transport(TransportAction::Seek(end - self.dice.below(reach + 1)))
            }
            12..=19 => TerminalAction::Enter(line).in_pane(self.pane()),
            20 => TerminalAction::Cancel.in_pane(self.pane()),
            21 if !line.contains(" -w") => Action::Exec(CallId(0), line),
            21 => Action::Stop,
            22..=24 => return self.edit(),
            25 => Action::Editor(EditorAction::Apply),
            26 => return self.compare(),
            27 => self.lesson_action(),
            28 => return self.replace_work(),
            29 => return self.advance_call(&line),
            30 => {
                let line = self.dice.pick(DOWNLOADING_LINES).into();
                return self.enter_offline(line);
            }
            _ => self.tab_action(),
        };
        self.send(action);
        if self.dice.below(4) == 0 {
            self.tab.end_downloads();
        }
    }

    fn edit(&mut self) {
        let Some(file) = self.tab.state.playground.file().cloned() else { return };
        let replicas = format!("  replicas: {}", self.dice.below(4) + 1);
        let lines: Vec<&str> =
            file.text.lines().map(|line| if line.starts_with("  replicas:") { &replicas } else { line }).collect();
        let text = lines.join(self.dice.pick(&["\n", "\n", "\r\n"])) + self.dice.pick(&["\n", ""]);
        self.send(Action::Editor(EditorAction::Write { name: file.name, text: text.into() }));
        if self.dice.below(2) == 0 {
            self.send(Action::Editor(EditorAction::Apply));
        }
    }

    fn tab_action(&mut self) -> Action {
        let name = self.dice.pick(&["web.yaml", "edit-web.yaml", "new.yaml"]);
        let actions = [
            EditorAction::New,
            EditorAction::Select(name.into()),
            EditorAction::Close(name.into()),
            EditorAction::Reopen,
        ];
        Action::Editor(actions[self.dice.below(actions.len())].clone())
    }

    fn lesson_action(&mut self) -> Action {
        let turn = LessonAction::TurnTo(self.dice.below(3));
        let actions = [turn, LessonAction::ShowSolution, LessonAction::Answer { task: 0, choice: 0 }];
        Action::Lesson(actions[self.dice.below(actions.len())].clone())
    }

    fn compare(&mut self) {
        self.send(Action::Compare(CompareAction::Toggle));
        self.repeat(6, &Action::Transport(TransportAction::Step));
        let side = self.dice.below(2);
        self.send(Action::Compare(CompareAction::Keep(side)));
    }

    fn replace_work(&mut self) {
        let action = match self.dice.below(6) {
            0 => Action::Transport(TransportAction::Reset),
            1 => Action::Transport(TransportAction::UndoReset),
            2 => Action::Open(Request::lesson_text(crate::lessons::FIXTURE), None),
            3 => return self.tab.state.playground.pin_start(),
            _ => Action::Open(Request::work(&self.tab.state.snapshot().work), None),
        };
        self.send(action);
        self.tab.end_downloads();
    }

    fn advance_call(&mut self, line: &str) {
        let playground = &mut self.tab.state.playground;
        let call = self.call.get_or_insert_with(|| ExecCall::new(line, playground).limited(Some(30)));
        if (0..=self.dice.below(20)).any(|_| call.advance(playground).is_some()) {
            self.call = None;
        }
    }

    fn linked_work(&mut self) -> String {
        let packed = |effect| if let Effect::Pack(work) = effect { Some(work) } else { None };
        update(&mut self.tab.state, Action::Dialog(DialogAction::Open(Dialog::Share)))
            .into_iter()
            .find_map(packed)
            .unwrap()
    }
}

#[track_caller]
fn assert_same(ours: &Session, theirs: &Session, context: &str) {
    assert_eq!(theirs.sim.position(), ours.sim.position(), "{context}");
    assert!(theirs.sim.world() == ours.sim.world(), "{context}");
    assert_eq!(theirs.desk.files, ours.desk.files, "{context}");
}

#[track_caller]
pub fn assert_reopens(playground: &Playground, work: &str, name: &str) {
    let (copy, context) = (Replay::new(work).unwrap().run(), format!("{name}: {work}"));
    assert!(!copy.differs_from_saved(), "{context}");
    assert_same(&playground.session, &copy.session, &context);
    assert_eq!(copy.session.sim.end(), playground.session.sim.end(), "{context}");
    assert_eq!(copy.session.desk.settings(), playground.session.desk.settings(), "{context}");
    assert_eq!(saving::encode(&copy), work, "{name}");
}

/// Returns the transcript.
#[track_caller]
pub fn assert_transcript_holds(playground: &Playground, name: &str) -> String {
    let (text, mut session) = (saving::transcript(playground), Session::default());
    transcript::parse(&text).iter().for_each(|entry| _ = entry.replay(&mut session));
    assert_same(&playground.session, &session, &format!("{name}: {text}"));
    let file = format!("{name}.transcript.txt");
    save(&file, text.as_bytes());
    let (report, status) = kubestep(&["check", &file], b"");
    assert_eq!(status, Some(0), "{report}");
    text
}

fn seeds() -> Vec<u64> {
    let Ok(range) = std::env::var("KUBESTEP_SEEDS") else { return QUICK_SEEDS.chain(RARE_SEEDS).collect() };
    let (first, end) = range.split_once("..").expect("a range such as 0..5000");
    (first.parse().unwrap()..end.parse().unwrap()).collect()
}

#[test]
fn after_random_actions_a_reload_the_link_and_the_transcript_give_the_same_cluster() {
    for seed in seeds() {
        println!("seed {seed}");
        let mut visit = Visit { tab: Tab::new(&Options::default()), dice: Dice(seed), call: None };
        (0..ACTIONS).for_each(|_| visit.act());
        let stored = visit.tab.state.snapshot().work;
        assert_reopens(&visit.tab.state.playground, &stored, "reload");
        assert_transcript_holds(&visit.tab.state.playground, &format!("random-{}", std::process::id()));
        // What was still under way may end meanwhile, so the link is of a later state.
        // A call made past the page may have set a command going, which the page notices at its next action.
        visit.send(Action::Dismiss);
        visit.tab.end_downloads();
        let linked = visit.linked_work();
        assert_reopens(&visit.tab.state.playground, &linked, "link");
    }
}
