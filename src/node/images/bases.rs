//! The images that are little more than a shell, and what other images inherit from them.

use super::{Entrypoint, Image, PLAIN};
use crate::node::programs::{Daemon, Ending, Server, Tool};
use crate::sh::Dialect;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Base {
    /// One program, and no shell.
    Scratch,
    Busybox,
    Alpine,
    Debian,
}

/// The programs that each real image has. Those that are not simulated say so, and are not called missing.
const EVERYWHERE: &str = "[ arch awk base64 basename cat chgrp chmod chown chroot clear cmp cp cut date dd df diff \
    dirname du echo egrep env expand expr factor false fgrep find fold getopt grep groups gunzip gzip head hostname id \
    install kill link ln logger ls md5sum mkdir mkfifo mknod mktemp more mount mv nice nl nohup nproc od paste printenv \
    printf pwd readlink realpath rev rm rmdir run-parts sed seq setsid sh sha1sum sha256sum sha512sum shred shuf sleep \
    sort split stat stty su sync tac tail tar tee test timeout touch tr true truncate tty umount uname uniq unlink wc \
    which whoami xargs yes zcat";
const IN_BUSYBOX: &str = "addgroup adduser arp ash bc bunzip2 busybox bzip2 cal cpio crond crontab dmesg dos2unix free \
    hexdump ifconfig ip killall less lsof nc netstat nslookup passwd pgrep pidof ping ping6 pkill ps pstree route strings \
    sysctl time top traceroute tree unzip uptime usleep vi watch wget who xxd";
const IN_DEBIAN: &str = "apt apt-cache apt-get bash dash dpkg getent groupadd locale lscpu perl tput useradd";

const USUAL_FILES: &[(&str, &str)] = &[
    ("/bin/", ""),
    ("/home/", ""),
    ("/proc/", ""),
    ("/root/", ""),
    ("/sys/", ""),
    ("/tmp/", ""),
    ("/usr/bin/", ""),
    ("/var/tmp/", ""),
    ("/etc/passwd", "root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/home:/bin/false\n"),
    ("/etc/group", "root:x:0:\nnogroup:x:65534:\n"),
    // The busybox image ends here.
    ("/mnt/", ""),
    ("/opt/", ""),
    ("/srv/", ""),
    ("/usr/local/bin/", ""),
    ("/usr/share/", ""),
    ("/var/lib/", ""),
    ("/var/log/", ""),
    ("/var/run/", ""),
];
const BUSYBOX_FILES: usize = 10;

impl Base {
    pub fn has_busybox(self) -> bool {
        matches!(self, Base::Busybox | Base::Alpine)
    }

    pub fn dialect(self) -> Dialect {
        if self.has_busybox() { Dialect::Busybox } else { Dialect::Dash }
    }

    pub(super) fn has(self, program: &str) -> bool {
        let lists: &[&str] = match self {
            Base::Scratch => &[],
            Base::Busybox => &[EVERYWHERE, IN_BUSYBOX, "httpd telnet"],
            Base::Alpine => &[EVERYWHERE, IN_BUSYBOX, "apk getent"],
            Base::Debian => &[EVERYWHERE, IN_DEBIAN],
        };
        lists.iter().flat_map(|list| list.split_ascii_whitespace()).any(|each| each == program)
    }

    pub(super) fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Base::Scratch => &[],
            Base::Busybox => &USUAL_FILES[..BUSYBOX_FILES],
            Base::Alpine | Base::Debian => USUAL_FILES,
        }
    }
}

pub(super) const BUSYBOX: Image = Image {
    name: "busybox",
    repositories: &["busybox", "*/busybox"],
    base: Base::Busybox,
    command: &["sh"],
    files: &[("/var/www/", "")],
    bytes: 2_200_000,
    ..PLAIN
};

pub(super) const ALPINE: Image = Image {
    name: "alpine",
    repositories: &["alpine"],
    base: Base::Alpine,
    command: &["/bin/sh"],
    files: &[("/etc/os-release", "NAME=\"Alpine Linux\"\nID=alpine\n")],
    bytes: 3_800_000,
    ..PLAIN
};

pub(super) const DEBIAN: Image = Image {
    name: "debian",
    repositories: &["debian"],
    command: &["bash"],
    files: &[("/etc/os-release", "NAME=\"Debian GNU/Linux\"\nID=debian\n")],
    ..PLAIN
};

pub(super) const UBUNTU: Image = Image {
    name: "ubuntu",
    repositories: &["ubuntu"],
    command: &["/bin/bash"],
    files: &[("/etc/os-release", "NAME=\"Ubuntu\"\nID=ubuntu\nID_LIKE=debian\n")],
    extras: "free pgrep pkill ps top uptime watch",
    bytes: 29_700_000,
    ..PLAIN
};

pub(super) const CURL: Image = Image {
    name: "curl",
    repositories: &["curlimages/curl", "alpine/curl", "curl/curl"],
    base: Base::Alpine,
    entrypoint: Entrypoint::Script,
    command: &["curl"],
    user: 100,
    extras: "curl",
    bytes: 10_500_000,
    ..PLAIN
};

pub(super) static IDLE: Daemon = Daemon { name: "pause", answer: None, exit_on_signal: Some(0) };

pub(super) const PAUSE: Image = Image {
    name: "pause",
    repositories: &["*/pause"],
    base: Base::Scratch,
    entrypoint: Entrypoint::Fixed,
    command: &["/pause"],
    user: 65_535,
    tools: &[Tool {
        name: "pause",
        run: |call| Ending::Serve(Box::new(Server::new(&IDLE, Vec::new(), Value::Null, call.runtime.now))),
    }],
    bytes: 320_000,
    ..PLAIN
};
