import tempfile
import unittest
from pathlib import Path

from tools.real.comparison import RULES, TRANSCRIPTS, comparable, disagreements, show
from tools.real.record import files_in, read
from tools.real.running import Failure
from tools.real.sim import parse_sim
from tools.real.transcript import Entry, parse, render


class Format(unittest.TestCase):
    def test_a_command_has_comments_further_lines_and_output(self) -> None:
        entries = parse("## Why.\n$ cat <<EOF\n> > a\n>\n> EOF\nb\n> c\n\n[1]\n$ ls\n")
        self.assertEqual(entries, [Entry("cat <<EOF\n> a\n\nEOF", ["## Why."], ["b", "> c", "", "[1]"]), Entry("ls")])

    def test_every_recording_can_be_recorded_and_is_written_back_unchanged(self) -> None:
        for path in files_in(TRANSCRIPTS):
            with self.subTest(path.name):
                self.assertEqual(render(read(path)), path.read_text(encoding="utf-8"))

    def test_sim_commands_are_told_from_the_shell_s(self) -> None:
        self.assertEqual(parse_sim("sim wait 2m"), ("wait", 120))
        self.assertEqual(parse_sim("sim pause kubelet"), ("pause", "kubelet"))
        self.assertIsNone(parse_sim("kubectl get deployment sim"))

    def test_what_cannot_be_recorded_is_refused_with_the_file_s_name(self) -> None:
        texts = [b"", b"no prompt", b"\xff", b"$ sim step", b"$ sim wait soon", b"$ sim pause x", b"$ ls && sim settle"]
        with tempfile.TemporaryDirectory() as folder:
            self.assertRaisesRegex(Failure, "holds no", files_in, Path(folder))
            path = Path(folder) / "case.txt"
            self.assertRaisesRegex(Failure, "there is no", files_in, path)
            for text in texts:
                path.write_bytes(text)
                with self.subTest(text):
                    self.assertRaisesRegex(Failure, "case.txt", read, path)


class Masking(unittest.TestCase):
    def test_it_agrees_with_the_engine_s_tests(self) -> None:
        for example in RULES["examples"]:
            self.assertEqual(comparable(example["printed"]), example["compared"])

    def test_names_may_differ_but_counts_may_not(self) -> None:
        one = parse("$ a\nweb-7895774f58 3\n$ b\nweb-7895774f58 3\n")
        other = parse("$ a\nweb-5ff774545b   3\n$ b\nweb-7895774f58 4\n")
        self.assertEqual(disagreements(one, other), [1])
        self.assertEqual(show(one, other, 1), "  command 2: $ b\n    -web-<hash> 3\n    +web-<hash> 4")
