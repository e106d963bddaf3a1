"""A real Dovecot on loopback, with one user, run from a folder of its own by whoever runs the tests."""

import grp
import os
import pwd
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import trustme
from imapclient import IMAPClient

from tests.support import debian
from tests.support.home import eventually, free_port

PASSWORD = "correct-horse"
#: Any name signs in with PASSWORD and has a mailbox of its own, except this one, whose password is not ASCII.
ACCENTED_USER, ACCENTED_PASSWORD = "zoe", "pâté-en-croûte"

CONFIGURATION = """\
base_dir = {root}/run
state_dir = {root}/run
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
import_environment = TZ LD_LIBRARY_PATH
ssl = yes
ssl_cert = <{root}/server.pem
ssl_key = <{root}/server.pem
auth_mechanisms = plain {mechanisms}
auth_failure_delay = 0
mail_location = maildir:{root}/mail/%n
mail_fsync = never
mail_max_userip_connections = 100
mailbox_idle_check_interval = 1s
{oauth}
passdb {{
  driver = passwd-file
  args = {root}/users
}}
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail/%n
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
{extra}
"""
OAUTH = """\
passdb {{
  driver = oauth2
  mechanisms = xoauth2 oauthbearer
  args = {root}/oauth.conf
}}
"""


class Dovecot:
    """Its ports and its mail outlive `stop` and `start`. With `introspection_url`, it also takes OAuth2 tokens."""

    def __init__(self, introspection_url=None):
        # Dovecot refuses to let root handle logins or mail.
        self._owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self.root, self.port, self.plain_port = _short_folder(), free_port(), free_port()
        self.ca_file = self.root / "ca.pem"
        self._introspection_url, self._process = introspection_url, None
        self._libraries = _relocate(self.root)
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(self.root / "server.pem")
        (self.root / "users").write_text(f"{ACCENTED_USER}:{{PLAIN}}{ACCENTED_PASSWORD}\n", "utf-8")
        (self.root / "oauth.conf").write_text(
            f"introspection_url = {introspection_url}\nintrospection_mode = post\nusername_attribute = username\n"
            "active_attribute = active\nactive_value = true\n"
        )
        (self.root / "dovecot.conf").touch()
        for path in (self.root, *self.root.rglob("*")):
            os.chown(path, self._owner.pw_uid, -1, follow_symlinks=False)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.root)

    def start(self, extra=""):
        owner, root = self._owner, self.root
        oauth = {"mechanisms": "xoauth2", "oauth": OAUTH.format(root=root)}
        values = oauth if self._introspection_url else dict.fromkeys(oauth, "")
        values |= {"user": owner.pw_name, "group": grp.getgrgid(owner.pw_gid).gr_name, "password": PASSWORD}
        (root / "dovecot.conf").write_text(CONFIGURATION.format(**vars(self), **values, extra=extra))
        identity = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
        with (root / "output").open("w") as output:
            self._process = subprocess.Popen(
                [root / "master", "-F", "-c", root / "dovecot.conf"],
                env={"LD_LIBRARY_PATH": self._libraries},
                cwd=root,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **identity,
            )
        eventually(lambda: self._process.poll() is not None or self._answers())
        assert self._process.poll() is None, (root / "output").read_text()

    def stop(self):
        """As a crash does, with every connection cut."""
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
            eventually(lambda: not self._answers())
            (self.root / "run/master.pid").unlink(missing_ok=True)

    @contextmanager
    def client(self, user):
        tls = ssl.create_default_context(cafile=self.ca_file)
        with IMAPClient("127.0.0.1", self.port, ssl_context=tls, timeout=120) as client:
            client.login(user, PASSWORD)
            yield client

    def deliver(self, user, *mails, folder="INBOX", **options):
        with self.client(user) as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for mail in mails:
                client.append(folder, mail, **options)

    def flags(self, user, folder="INBOX"):
        """Of each mail, in order."""
        with self.client(user) as client:
            client.select_folder(folder, readonly=True)
            return [set(flags) - {b"\\Recent"} for flags in client.get_flags(client.search()).values()]

    def files(self, user):
        """The inbox's mails, oldest first."""
        return sorted((self.root / "mail" / user).glob("[cn][ue][rw]/*"), key=lambda path: path.stat().st_ctime_ns)

    def renumber(self, user):
        """While it is stopped: loses the inbox's UIDs, as a restore does, so that it gets another UIDVALIDITY."""
        for path in (self.root / "mail" / user).glob("dovecot*"):
            if not path.name.startswith("dovecot-uidvalidity"):
                path.unlink()

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.plain_port)) == 0


def _short_folder():
    """Its path is as long as `/usr/lib`."""
    while True:
        with suppress(FileExistsError):
            (folder := Path("/tmp", secrets.token_hex(2)[:3])).mkdir(0o700)
            return folder


def _relocate(root):
    """Copies Dovecot to `root`, and rewrites the paths that are compiled into it. Returns its library path."""
    trees = [Path("/")]
    if not Path("/usr/lib/dovecot/imap").exists():
        trees.append(debian.unpacked("dovecot-imapd"))
    copy = partial(_copy_relocated, os.fsencode(root))
    for tree in trees:
        if (tree / "usr/lib/dovecot").is_dir():
            shutil.copytree(tree / "usr/lib/dovecot", root / "dovecot", True, copy_function=copy, dirs_exist_ok=True)
        for source, name in (("usr/sbin/dovecot", "master"), ("usr/bin/doveconf", "doveconf")):
            if (tree / source).exists():
                copy(tree / source, root / name)
    # Copied too, since `nobody` may be unable to reach the cache.
    for folder in filter(None, debian.library_path(trees[-1]).split(":")) if trees[1:] else ():
        shutil.copytree(folder, root / "libraries", True, dirs_exist_ok=True)
    return str(root / "libraries")


def _copy_relocated(root, source, target):
    data = Path(source).read_bytes()
    for path in (b"/usr/lib/dovecot", b"/usr/bin/doveconf"):
        data = data.replace(path, root + path[len(root) :])
    Path(target).write_bytes(data)
    Path(target).chmod(0o755)
