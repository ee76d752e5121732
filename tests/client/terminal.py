"""`seabattle-play`, as someone at a terminal has it."""

import signal
import sys
from pathlib import Path

import pexpect

COMMAND = str(Path(sys.executable).with_name("seabattle-play"))


class Terminal(pexpect.spawn):
    def answer(self, prompt, line):
        """Gives what was shown before the prompt."""
        self.expect(prompt)
        shown = self.before
        self.sendline(line)
        return shown

    def ends(self):
        self.expect(pexpect.EOF)
        self.close()
        assert "Traceback" not in self.before
        return self.exitstatus, self.before


def heed_ctrl_c():
    """A test run in the background ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
