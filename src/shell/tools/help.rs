//! `help`, and what to say of a command that is not there.

use super::{Call, TOOLS};
use crate::command::io::Outcome;
use crate::phrase::{Phrase, tr};
use crate::value::text::closest;
use crate::{say, sh};

pub fn run(call: &mut Call) -> Outcome<()> {
    let rows = [
        ("kubectl, k", tr("Talks to the simulated cluster. `kubectl --help` lists its commands.")),
        ("sim", tr("Steps the cluster, goes back, and breaks things. `sim help` lists its commands.")),
        ("etcdctl", tr("Reads the store: etcdctl get /registry/pods --prefix --keys-only")),
        ("curl, wget", tr("Calls a Service, a forwarded port, or the REST API after `kubectl proxy &`.")),
        ("vi, nano", tr("Opens a file in the editor, and waits for Save.")),
        ("watch", tr("Runs a command again after each step, and prints its output when that changes.")),
    ];
    rows.iter().for_each(|(name, about)| call.io.line(&format!("{name:13}{about}")));
    let files = "cat ls cd mkdir cp mv rm touch find chmod tee diff";
    let text = "jq grep sed awk head tail wc sort uniq cut tr base64 echo printf seq column envsubst";
    let others = "sleep timeout xargs date env export alias clear";
    for line in [say!("For files: {files}", files), say!("For text: {text}", text), say!("Others: {others}", others)] {
        call.io.line(&line.to_string());
    }
    call.io.line(&tr("The shell is like bash, with pipes, variables, loops, conditions and functions."));
    Ok(())
}

pub fn advice_on_missing(name: &str) -> Phrase {
    let names: Vec<&str> = TOOLS.iter().flat_map(|tool| tool.names).copied().chain(sh::command_names()).collect();
    match name {
        _ if name.starts_with(crate::shell::version_1::MARK) => {
            say!(
                "The kubestep that saved this work lacked that command, so it fails as it did. Without `v1:` it works."
            )
        }
        "emacs" | "code" | "gedit" => say!("`vi FILE` and `nano FILE` open a file in the editor."),
        "kind" | "kubeadm" | "docker" | "helm" => {
            say!("The cluster is running already, and no other program is simulated.")
        }
        "iptables" | "iptables-save" | "ipvsadm" | "nft" | "journalctl" | "systemctl" | "crictl" | "ps" => say!(
            "That runs on a node, and a node here has no shell. `kubectl get endpointslices` shows where kube-proxy sends connections."
        ),
        "ifconfig" | "ip" | "nslookup" | "dig" => {
            say!("The terminal is outside the cluster. Run that in a pod: `kubectl run -it --rm box --image=busybox`.")
        }
        "kubebuilder" | "operator-sdk" => say!(
            "Here, `sim operator new GROUP VERSION KIND` does what `kubebuilder init` and `create api` do. The example `application-naive` is a finished operator."
        ),
        "make" => say!(
            "Here, `sim operator install NAME` does what `make install` does, and `sim operator run NAME` what `make run` does; so do `deploy`, `undeploy` and `uninstall`. The example `application-naive` is a finished operator."
        ),
        "kustomize" => say!("`kubectl kustomize DIR` does what `kustomize build DIR` does."),
        "pkill" | "killall" | "fg" => say!("`jobs` lists what runs in the background, and `kill %1` ends the first."),
        "time" => say!("Commands take only simulated time. Put `; echo $SECONDS` after one to see how much."),
        "yq" => say!("Ask kubectl for `-o json`, and use `jq`."),
        "complete" => say!("Tab completes here without any set-up."),
        "less" | "more" => say!("The terminal scrolls, so leave out the pager."),
        "apiVersion:" | "kind:" | "---" => say!("That is YAML. Paste it into the editor, and press Apply."),
        _ => {
            closest(name, &names).map_or(say!("`help` lists the commands."), |name| say!("Did you mean {name}?", name))
        }
    }
}
