"""Real Dovecot and Radicale servers on loopback."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path

import pytest
from imap_tools import MailBox

HOST = "127.0.0.1"
PASSWORD = "correct-horse"
PASSWORD_ENV = "OBSIGATE_TEST_PASSWORD"
DOVECOT = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")

# Dovecot 2.3 syntax. Any user name logs in with the one password, and gets a mailbox of its own.
DOVECOT_SETTINGS = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{root}/cert.pem
ssl_key = <{root}/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_login_user = {login_user}
default_internal_user = {internal_user}
default_internal_group = {internal_group}
mail_location = maildir:{root}/mail/%u
mail_fsync = never
passdb {{
  driver = static
  args = nodelay=y password={password}
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={root}/mail/%u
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
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
namespace inbox {{
  inbox = yes
  mailbox "À finir" {{
    special_use = \\Drafts
    auto = subscribe
  }}
  mailbox "Envoyés" {{
    special_use = \\Sent
    auto = subscribe
  }}
}}
"""
DRAFTS, SENT = "À finir", "Envoyés"


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def free_port():
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]


def write_certificate(folder):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=ObsiGate tests")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, unlocked = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, unlocked))


@contextmanager
def running(command, port):
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + 60
            while process.poll() is None and time.monotonic() < deadline:
                with socket.socket() as probe:
                    if probe.connect_ex((HOST, port)) == 0:
                        break
                time.sleep(0.05)
            else:
                output.seek(0)
                raise RuntimeError(f"{command} did not start: {output.read().decode()}")
            yield
        finally:
            process.terminate()
            process.wait()


@contextmanager
def dropping_after(limit, port):
    """A relay to the server that cuts the line after so many bytes."""

    def pump(source, target, budget):
        with suppress(OSError):
            while budget > 0 and (data := source.recv(4096)):
                target.sendall(data)
                budget -= len(data)
            target.shutdown(socket.SHUT_RDWR)

    def relay():
        with listener.accept()[0] as client, socket.create_connection((HOST, port)) as server:
            threading.Thread(target=pump, args=(client, server, 10**9), daemon=True).start()
            pump(server, client, limit)

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield listener.getsockname()[1]


@dataclass
class Server:
    root: Path
    port: int
    starttls_port: int = 0


@contextmanager
def dovecot_server():
    import grp
    import pwd

    as_root = os.getuid() == 0
    owner = pwd.getpwnam("nobody") if as_root else pwd.getpwuid(os.getuid())
    # Not pytest's own folder, which the mail user may not enter.
    with tempfile.TemporaryDirectory(prefix="dovecot", ignore_cleanup_errors=True) as folder:
        server = Server(Path(folder), free_port(), free_port())
        server.root.chmod(0o755)
        (server.root / "mail").mkdir()
        os.chown(server.root / "mail", owner.pw_uid, owner.pw_gid)
        write_certificate(server.root)
        settings = DOVECOT_SETTINGS.format(
            **vars(server),
            password=PASSWORD,
            uid=owner.pw_uid,
            gid=owner.pw_gid,
            login_user="dovenull" if as_root else owner.pw_name,
            internal_user="dovecot" if as_root else owner.pw_name,
            internal_group="dovecot" if as_root else grp.getgrgid(owner.pw_gid).gr_name,
        )
        (server.root / "dovecot.conf").write_text(settings, "utf-8")
        with running([DOVECOT, "-F", "-c", server.root / "dovecot.conf"], server.port):
            yield server


class ImapAccount:
    """An empty account, seen as its owner's mail client sees it."""

    def __init__(self, server):
        self.server = server
        self.username = uuid.uuid4().hex
        self.settings = {
            "name": "mail",
            "type": "imap",
            "host": HOST,
            "port": server.port,
            "username": self.username,
            "password_env": PASSWORD_ENV,
            "ca_file": str(server.root / "cert.pem"),
            "memory": "candidates",
        }

    def client(self):
        context = ssl.create_default_context(cafile=self.settings["ca_file"])
        return MailBox(HOST, self.server.port, ssl_context=context).login(self.username, PASSWORD)

    def deliver(self, *messages, folder="INBOX"):
        with self.client() as box:
            for raw in messages:
                box.append(raw, folder)

    def messages(self, folder):
        """Each message with its flags."""
        with self.client() as box:
            box.folder.set(folder, readonly=True)
            return [
                (message_from_bytes(found.obj.as_bytes(), policy=policy.default), found.flags)
                for found in box.fetch(mark_seen=False)
            ]


@pytest.fixture(scope="session")
def dovecot():
    require(DOVECOT, "Dovecot (dovecot-imapd)")
    with dovecot_server() as server:
        yield server


@pytest.fixture
def imap_account(dovecot, monkeypatch):
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    return ImapAccount(dovecot)


class DavAccount:
    """An account, seen as its owner's phone sees it."""

    def __init__(self, server):
        from caldav.davclient import DAVClient

        self.username = uuid.uuid4().hex
        with (server.root / "users").open("a") as users:
            users.write(f"{self.username}:{PASSWORD}\n")
        url, ca_file = f"https://{HOST}:{server.port}/", str(server.root / "cert.pem")
        self.settings = {
            "name": "agenda",
            "type": "caldav",
            "url": url,
            "username": self.username,
            "password_env": PASSWORD_ENV,
            "ca_file": ca_file,
        }
        client = DAVClient(url, username=self.username, password=PASSWORD, ssl_verify_cert=ca_file)
        self.principal = client.principal()

    def todos(self, name):
        found = self.principal.calendar(name=name).search(todo=True, include_completed=True)
        return {str(todo.get_icalendar_component()["SUMMARY"]): todo for todo in found}


@pytest.fixture(scope="session")
def radicale(tmp_path_factory):
    require(find_spec("radicale") and find_spec("caldav"), "Radicale or caldav")
    server = Server(tmp_path_factory.mktemp("radicale"), free_port())
    write_certificate(server.root)
    (server.root / "users").touch()
    options = {
        "server-hosts": f"{HOST}:{server.port}",
        "server-ssl": "True",
        "server-certificate": server.root / "cert.pem",
        "server-key": server.root / "key.pem",
        "storage-filesystem-folder": server.root / "data",
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": server.root / "users",
        "auth-htpasswd-encryption": "plain",
        "auth-delay": 0,
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    with running([sys.executable, "-m", "radicale", "--config", "", *flags], server.port):
        yield server


@pytest.fixture
def dav_account(radicale, monkeypatch):
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    return DavAccount(radicale)
