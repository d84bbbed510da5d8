//! The terminal's shell together with the cluster: loops, jobs, folders, containers' prompts, and its limits.

use crate::command_line::kubestep;
use crate::support::{run, session};
use kubestep::shell::{Execution, Session, WaitMode};
use kubestep::workspace::saving::{self, Replay};
use kubestep::workspace::{Line, Playground};

const WEB: &str = "kubectl create deployment web --image=nginx --replicas=2; sim settle";

#[track_caller]
fn prints(session: &mut Session, cases: &[(&str, &str)]) {
    for (line, expected) in cases {
        let output = session.exec(line).output;
        let printed: String = output.split_inclusive('\n').filter(|line| !line.starts_with("hint: ")).collect();
        assert_eq!(printed, *expected, "{line}");
    }
}

pub fn scrollback(playground: &Playground) -> String {
    let lines = playground.terminal.iter().map(|line| match line {
        Line::Command(command) => format!("$ {command}\n"),
        Line::InContainer { prompt, line } => format!("{prompt} {line}\n"),
        Line::Output(_, text) => text.to_string(),
    });
    lines.collect()
}

pub fn reopened(playground: &Playground) -> Playground {
    let again = Replay::new(&saving::encode(playground)).unwrap().run();
    assert!(!again.differs_from_saved() && again.session.sim.world() == playground.session.sim.world());
    assert_eq!(again.session.desk.settings(), playground.session.desk.settings());
    again
}

#[test]
fn it_remembers_functions_aliases_traps_and_the_status_from_line_to_line() {
    prints(
        &mut session(WEB),
        &[
            ("count() { kubectl get \"$1\" -o name | wc -l; }; alias kg='kubectl get'; trap 'echo bye' EXIT", ""),
            ("count pods; kg deploy -o name", "2\ndeployment.apps/web\n"),
            ("(exit 3)", ""),
            ("echo $?", "3\n"),
            ("A=1 printenv A; echo \"[$A]\"", "1\n[]\n"),
            ("echo ${NONE:?}; echo skipped\necho next", "sh: NONE: parameter null or not set\nnext\n"),
            ("echo one\nfi\necho two", "one\nsh: syntax error near unexpected token `fi'\n"),
            ("exit\necho never", "bye\n"),
        ],
    );
}

#[test]
fn pasted_prompts_and_prefixes_are_skipped() {
    let block =
        "[root@master01 ~]# echo a\nuser@host:~$ echo b\n% sudo echo c\n$ minikube kubectl -- get ns default -o name";
    assert_eq!(run(&mut Session::default(), block), "a\nb\nc\nnamespace/default\n");
}

#[test]
fn kubectl_leaves_the_input_of_a_loop_alone_unless_it_is_told_to_read_it() {
    prints(
        &mut Session::default(),
        &[
            ("seq 2 | while read n; do kubectl create cm c$n; done", "configmap/c1 created\nconfigmap/c2 created\n"),
            ("kubectl get cm c1 -o yaml | kubectl delete -f - | cut -d' ' -f2", "\"c1\"\n"),
        ],
    );
}

#[test]
fn jobs_that_wait_at_the_same_time_each_end_at_their_own_time() {
    prints(
        &mut session(WEB),
        &[
            ("(sleep 9; echo $SECONDS) & (sleep 2; echo $SECONDS) & sleep 5; echo $SECONDS; wait", "2\n5\n9\n"),
            ("timeout 7 kubectl wait deploy/web --for=delete --timeout=1h; echo $? $SECONDS", "124 7\n"),
            ("sleep 100 & sim settle; kill $!; wait $!; echo $? $SECONDS", "143 0\n"),
            (
                "kubectl scale deploy/web --replicas=3 >/dev/null; until [ $(kubectl get pods | grep -c Running) = 3 ]; do sleep 1; done",
                "",
            ),
        ],
    );
    assert!(run(&mut Session::default(), "sleep 5 &").contains("ends with its command line"));
}

#[test]
fn a_forwarded_port_answers_on_later_lines() {
    let mut session = session(WEB);
    run(&mut session, "kubectl port-forward deploy/web 8080:80 &");
    assert_eq!(run(&mut session, "curl -s localhost:8080 | grep -o '<h1>.*</h1>'"), "<h1>Welcome to nginx!</h1>\n");
    run(&mut session, "FORWARD=$!");
    run(&mut session, "kubectl proxy &");
    let answers = "for port in 8080 8001; do curl -s localhost:$port > /dev/null; echo $?; done";
    prints(
        &mut session,
        &[
            ("jobs | awk '{ print $1, $4 }'", "[1] port-forward\n[2] proxy\n"),
            (&format!("kill $FORWARD; {answers}"), "7\n0\n"),
            (&format!("kill %1; jobs; {answers}"), "7\n7\n"),
        ],
    );
}

#[test]
fn there_are_folders_and_kubectl_follows_the_working_one() {
    let mut session = Session::default();
    prints(
        &mut session,
        &[
            ("mkdir -p app/base empty; cd app/base; pwd", "/home/user/app/base\n"),
            ("kubectl create cm a --dry-run=client -o yaml > a.yaml; kubectl apply -f .", "configmap/a created\n"),
            (
                "cd ..; kubectl apply -f base; (cd; kubectl apply -f ./app/../app/base/a.yaml)",
                &"configmap/a unchanged\n".repeat(2),
            ),
            ("cd ~; ls; echo */*/*.yaml", "app\nempty\napp/base/a.yaml\n"),
            (
                "echo 'echo ran $1' > /tmp/s.sh; /tmp/s.sh; chmod +x /tmp/s.sh; /tmp/s.sh it",
                "sh: /tmp/s.sh: Permission denied\nran it\n",
            ),
            (
                "echo x > app; rmdir app",
                "sh: app: Is a directory\nrmdir: failed to remove 'app': Directory not empty\n",
            ),
            ("mv app moved; rm -r empty; find .", ".\n./moved\n./moved/base\n./moved/base/a.yaml\n"),
        ],
    );
    assert!(session.desk.file("moved/base/a.yaml").is_some());
}

#[test]
fn the_shells_state_is_saved_and_apply_works_from_any_folder() {
    let mut playground = Playground::new(None);
    playground.session.desk.write("app.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
    playground.submit("mkdir deep; cd deep; twice() { echo $1$1; }; alias t=twice; export R=$RANDOM");
    playground.apply();
    let mut again = reopened(&playground);
    assert_eq!(again.exec("t x; pwd; kubectl get cm a -o name").output, "xx\n/home/user/deep\nconfigmap/a\n");
}

#[test]
fn the_everyday_tools_work_on_what_kubectl_prints() {
    prints(
        &mut session(WEB),
        &[
            ("kubectl get pods --no-headers | awk '{ n[$3]++ } END { for (s in n) print s, n[s] }'", "Running 2\n"),
            ("printf 'a bb c\\nddd e\\n' | column -t", "a    bb  c\nddd  e\n"),
            ("echo '$A ${A}x $B ${A $' > t; A=1 envsubst < t; A=1 envsubst '$B' < t", "1 1x  ${A $\n$A ${A}x  ${A $\n"),
            ("echo -e 'a\\tb' | tee f | tr a-z A-Z; sed -i s/a/c/ f; cat f", "A\tB\nc\tb\n"),
            (
                "echo '{\"b\":[1],\"a\":\"é\"}' | python -m json.tool",
                "{\n    \"b\": [\n        1\n    ],\n    \"a\": \"\\u00e9\"\n}\n",
            ),
            (
                "kubectl scale deploy/web --replicas=3 >/dev/null; watch -n 1 'kubectl get pods | grep -c Running'",
                "2\n\n3\n",
            ),
        ],
    );
    for line in ["kubebuilder init", "make install"] {
        let output = Session::default().exec(line).output;
        assert!(output.contains("sim operator") && output.contains("application-naive"), "{output}");
    }
}

#[test]
fn vi_waits_for_save_and_ctrl_c_keeps_the_file() {
    let mut playground = Playground::new(None);
    playground.submit("mkdir d; cd d; vi note.txt; cat note.txt");
    assert_eq!((playground.wait_mode(), &*playground.open_file), (Some(WaitMode::Editing), "d/note.txt"));
    playground.session.desk.write("d/note.txt", "saved\n");
    playground.apply();
    assert!(scrollback(&playground).ends_with("saved\n") && playground.wait_mode().is_none());
    playground.submit("nano note.txt");
    playground.session.desk.write("d/note.txt", "kept\n");
    playground.interrupt();
    assert_eq!(reopened(&playground).exec("ls; cat note.txt").output, "note.txt\nkept\n");
    let mut elsewhere = Session::default();
    assert_eq!((elsewhere.exec("vim a").status, elsewhere.desk.files.len()), (1, 0));
}

#[test]
fn a_pasted_block_goes_into_a_container_and_comes_out_again() {
    let block = "kubectl run -it --rm -q box --image=busybox -- sh\n/ # for n in 1 2\ndo hostname\ndone\nkubectl get pods -o name\nexit\npwd";
    prints(&mut Session::default(), &[(block, "box\nbox\npod/box\n/home/user\n")]);
    let input =
        format!("{WEB}\nkubectl exec -it deploy/web -- bash\ncd /etc; pwd\nexit\necho outside\nexit 4\necho never\n");
    assert_eq!(kubestep(&[], input.as_bytes()), ("deployment.apps/web created\n/etc\noutside\n".into(), Some(4)));
}

#[test]
fn in_the_page_a_container_has_its_prompt_and_its_ctrl_c_and_survives_a_reload() {
    let mut playground = Playground::new(None);
    playground.exec("kubectl run box --image=busybox -- sleep 1d; sim settle");
    playground.submit("kubectl exec -it box -- sh");
    playground.submit("cd /tmp; A=inside");
    assert_eq!(playground.session.container_prompt().as_deref(), Some("/tmp #"));
    playground.submit("sleep 500");
    playground.interrupt();
    playground.run("kubectl label pod box a=b");
    let mut again = reopened(&playground);
    again.submit("echo $A");
    assert!(scrollback(&again).ends_with("echo $A\ninside\n"), "{}", scrollback(&again));
    again.submit("^D");
    assert_eq!(again.session.container_prompt(), None);
}

#[test]
fn each_runaway_meets_a_limit_that_names_itself_and_the_terminal_goes_on() {
    let mut session = Session::default();
    session.desk.write("big", &format!("{}\n", "x".repeat(4 << 20)));
    let cases = [
        (format!("echo xxxxxxxxxxxxxxxx{}", " | sed s/x/xxxxxxxxxxxxxxxx/g".repeat(9)), "limit on"),
        (format!("cat{}", " big".repeat(2000)), "limit on output"),
        (format!("A=$(cat{})", " big".repeat(2000)), "limit on memory"),
        ("A=$(cat big); while true; do A=$A$A; done".into(), "limit on memory"),
        ("A=$(cat big); echo {1..99}$A".into(), "limit on memory"),
        ("f() { f | f & wait; }; f".into(), "limit on memory"),
        ("f() { f; }; f".into(), "nest too deeply"),
        ("while true; do sleep 1; done".into(), "limit on work"),
        ("while true; do cat big > /dev/null; done".into(), "limit on work"),
        ("while cat big >> log; do :; done; false".into(), "32 MiB for a file"),
        ("touch f{1..2001}".into(), "2000 files"),
    ];
    for (line, limit) in cases {
        let mut trial = session.clone();
        let reply = trial.exec(&line);
        let end = &reply.output[reply.output.len().saturating_sub(400)..];
        assert!(reply.status != 0 && end.contains(limit), "{line:.60}: {end}");
        assert_eq!(run(&mut trial, "kubectl get ns default -o name"), "namespace/default\n");
    }
}

#[test]
fn ctrl_c_stops_a_substitution_and_a_busy_loop_and_runs_a_trap() {
    for line in ["A=$(sim wait 30d)", "while :; do :; done", "until false; do sleep 1; done", "yes | cat > /dev/null"] {
        let mut session = session("kubectl create cronjob tick --image=busybox --schedule='* * * * *'");
        let mut execution = Execution::new(&format!("trap 'echo caught' INT; {line}; echo never\necho never"));
        for _ in 0..3 {
            assert_eq!(execution.poll(&mut session), None, "{line}");
            execution.push(&mut session);
        }
        execution.interrupt(&mut session);
        assert_eq!(execution.poll(&mut session), Some(130));
        assert_eq!(execution.into_reply(130).output, "caught\n", "{line}");
    }
}

#[test]
fn a_busy_loop_that_was_stopped_replays_to_the_same_place() {
    let mut playground = Playground::new(None);
    playground.submit("while true; do n=$((n + 1)); kubectl create cm c$n; done");
    assert!(playground.hurry() && playground.hurry());
    playground.interrupt();
    reopened(&playground);
}

#[test]
fn what_the_shell_of_version_1_lacked_still_fails_in_its_work() {
    let mut work: serde_json::Value = serde_json::from_str(include_str!("../fixtures/work-1.kubestep.json")).unwrap();
    let lines = [
        "kubectl create cm kept --dry-run=client -o yaml | cat > a.yaml; kubectl apply -f a.yaml",
        "for n in 1 2; do kubectl create cm loop$n; done",
        "for n in 1 2\ndo\nkubectl create cm once$n\ndone",
        "echo kept | xargs kubectl delete cm",
        "kubectl delete -f *.yaml",
        "kubectl create cm early\n(kubectl create cm late)",
        "kubectl create cm text --from-file=a=a.yaml <<EOF\nfor *\nEOF",
    ];
    work["log"] = lines.iter().map(|line| serde_json::json!({"run": line})).collect();
    let opened = Replay::new(&work.to_string()).unwrap().run();
    let mut session = reopened(&opened).session;
    let names = "kubectl get cm -o name | grep -v root-ca | cut -d/ -f2 | xargs";
    assert_eq!(run(&mut session, names), "kept once text\n");
}
