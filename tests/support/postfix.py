"""A real Postfix on loopback, whose only way out is one LMTP port.

Postfix must believe that it is root, and change to its own user. Samba's uid_wrapper and nss_wrapper play that part
inside its processes, so it runs with no privilege, and the system's users and mail service are left alone.
"""

import os
import re
import shutil
import signal
import smtplib
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from tests.support import debian
from tests.support.home import eventually, free_port

NAME = "mx.ours.example"
#: Where mail comes from: the supplier's own server, one that its SPF record rules out, and one that gets no verdict.
SUPPLIER, STRANGER, UNJUDGED = "127.0.0.2", "127.0.0.3", "127.0.0.1"

MAIN = """\
compatibility_level = 3.6
myhostname = {name}
queue_directory = {root}/queue
data_directory = {root}/data
daemon_directory = {tree}/usr/lib/postfix/sbin
command_directory = {tree}/usr/sbin
shlib_directory = {tree}/usr/lib/postfix
meta_directory = {root}
maillog_file = {root}/log
maillog_file_prefixes = {root}
import_environment = MAIL_CONFIG {variables}
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mynetworks = 127.0.0.0/8
smtpd_peername_lookup = no
lmtp_host_lookup = native
mydestination =
alias_maps =
default_transport = discard
relay_transport = discard
local_transport = discard
# Postfix would give its hashed subfolders to a group that we are not in.
hash_queue_names = hold
in_flow_delay = 0
queue_run_delay = 1s
# Any sooner, and a retry can find the mail still locked by the attempt that failed, and leave it for a minute.
minimal_backoff_time = 3s
maximal_backoff_time = 3s
lmtp_destination_concurrency_limit = 4
lmtp_destination_concurrency_failed_cohort_limit = 0

virtual_mailbox_domains = ours.example
virtual_transport = lmtp:inet:[127.0.0.1]:{lmtp_port}
header_checks = regexp:{root}/header_checks
nested_header_checks =
"""
# The first rule is the one in docs/sources.md. The others stand in for an SPF filter, which would need DNS.
HEADER_CHECKS = f"""\
/^Authentication-Results:/ IGNORE
/^Received: .*\\[{SUPPLIER}\\]\\)/ PREPEND Authentication-Results: {NAME}; spf=pass smtp.mailfrom=kiln.example
/^Received: .*\\[{STRANGER}\\]\\)/ PREPEND Authentication-Results: {NAME}; spf=fail smtp.mailfrom=kiln.example
"""
MASTER = """\
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 1 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
retry unix - - n - - error
error unix - - n - - error
discard unix - - n - - discard
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""
USERS = "root:x:0:0::/:/bin/false\npostfix:x:901:901::/:/bin/false\nnobody:x:65534:65534::/:/bin/false\n"
GROUPS = "root:x:0:\npostfix:x:901:\npostdrop:x:902:\nnogroup:x:65534:\n"
QUEUES = "active bounce corrupt defer deferred flush hold incoming maildrop pid private public saved trace"


def _find_postfix():
    """The tree that holds it and both wrappers: the system's, or else one of Debian's packages."""
    needed = ("usr/lib/postfix/sbin/master", "usr/lib/*/libuid_wrapper.so", "usr/lib/*/libnss_wrapper.so")
    if all(any(Path("/").glob(pattern)) for pattern in needed):
        return Path("/")
    return debian.unpacked("postfix", "libuid-wrapper", "libnss-wrapper")


class Postfix:
    def __init__(self, lmtp_port):
        # A socket's path must be short, and pytest's folders are not.
        self.root, self.port = Path(mkdtemp(prefix="postfix-", dir="/tmp")), free_port()
        self._tree = _find_postfix()
        self._environment = {
            "LD_LIBRARY_PATH": f"{self._tree}/usr/lib/postfix:{debian.library_path(self._tree)}",
            "LD_PRELOAD": "libuid_wrapper.so:libnss_wrapper.so",
            "UID_WRAPPER": "1",
            "UID_WRAPPER_ROOT": "1",
            "NSS_WRAPPER_PASSWD": str(self.root / "passwd"),
            "NSS_WRAPPER_GROUP": str(self.root / "group"),
        }
        values = {"name": NAME, "root": self.root, "tree": self._tree, "variables": " ".join(self._environment)}
        files = {"main.cf": MAIN.format(**values, lmtp_port=lmtp_port), "master.cf": MASTER.format(port=self.port)}
        for name, text in {
            **files,
            "header_checks": HEADER_CHECKS,
            "passwd": USERS,
            "group": GROUPS,
            "log": "",
        }.items():
            (self.root / name).write_text(text)
            # Postfix waits for a file that has only just been written.
            os.utime(self.root / name, (1, 1))
        for name in ("data", *(f"queue/{queue}" for queue in QUEUES.split())):
            (self.root / name).mkdir(0o700, parents=True)

    def __enter__(self):
        with (self.root / "log").open("a") as log:
            self._process = subprocess.Popen(
                [self._tree / "usr/lib/postfix/sbin/master", "-d", "-c", self.root],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        eventually(lambda: self._process.poll() is not None or self._answers())
        assert self._process.poll() is None, self.log()
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        shutil.rmtree(self.root, ignore_errors=True)

    def send(self, *mails, source=SUPPLIER, to=("buying@ours.example",)):
        with smtplib.SMTP("127.0.0.1", self.port, "client.example", 120, (source, 0)) as client:
            for mail in mails:
                client.sendmail("sales@kiln.example", to, re.sub(rb"\r?\n", b"\r\n", mail))

    def log(self):
        return (self.root / "log").read_text()

    def acknowledged(self):
        """The item that each 250 named."""
        return re.findall(r"status=sent \(250 2\.0\.0 Stored as (\w+)\)", self.log())

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
