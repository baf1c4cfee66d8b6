"""Real Syncthing instances that know only each other, on loopback."""

import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from urllib.request import ProxyHandler, Request, build_opener

from tests.daemon import wait_until
from tests.servers import HOST, free_port, require

KEY = "only-for-this-test"
SETTINGS = """<configuration version="36">
<folder id="vault" path="{vault}" type="sendreceive" rescanIntervalS="3600" fsWatcherEnabled="false">
  <device id="{own.id}"/><device id="{peer.id}"/><minDiskFree unit="%">0</minDiskFree>
  <maxConflicts>10</maxConflicts><pullerPauseS>1</pullerPauseS>
</folder>
<device id="{own.id}"><address>tcp://{host}:{own.port}</address></device>
<device id="{peer.id}"><address>tcp://{host}:{peer.port}</address></device>
<gui enabled="true" tls="false"><address>{host}:{own.api_port}</address><apikey>{key}</apikey></gui>
<options>
  <listenAddress>tcp://{host}:{own.port}</listenAddress>
  <globalAnnounceEnabled>false</globalAnnounceEnabled><localAnnounceEnabled>false</localAnnounceEnabled>
  <relaysEnabled>false</relaysEnabled><natEnabled>false</natEnabled><stunKeepaliveStartS>0</stunKeepaliveStartS>
  <autoUpgradeIntervalH>0</autoUpgradeIntervalH><urAccepted>-1</urAccepted>
  <crashReportingEnabled>false</crashReportingEnabled><startBrowser>false</startBrowser>
  <reconnectionIntervalS>5</reconnectionIntervalS><minHomeDiskFree unit="%">0</minHomeDiskFree>
  <setLowPriority>false</setLowPriority>
</options>
</configuration>"""


class Syncthing:
    def __init__(self, folder, vault):
        self.folder, self.vault = folder, vault
        self.port, self.api_port = free_port(), free_port()
        command = ["syncthing", "generate", f"--home={folder}", "--no-default-folder", "--skip-port-probing"]
        told = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        self.id = re.search(r"\w{7}(?:-\w{7}){7}", told)[0]

    @contextmanager
    def serving(self, peer):
        settings = SETTINGS.format(vault=self.vault, own=self, peer=peer, host=HOST, key=KEY)
        (self.folder / "config.xml").write_text(settings, "utf-8")
        command = [
            "syncthing",
            "serve",
            f"--home={self.folder}",
            "--no-browser",
            "--no-restart",
            "--no-upgrade",
        ]
        quick = {"STMONITORED": "1", "STHASHING": "standard"}  # one process, and no benchmark at start
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | quick) as process:
            try:
                wait_until(lambda: self.ask("db/status?folder=vault").get("state") == "idle")
                yield
            finally:
                process.kill()

    def ask(self, route, method="GET"):
        request = Request(
            f"http://{HOST}:{self.api_port}/rest/{route}", headers={"X-API-Key": KEY}, method=method
        )
        with suppress(OSError), build_opener(ProxyHandler({})).open(request, timeout=30) as answer:
            return json.loads(answer.read() or "{}")
        return {}

    def scan(self):
        self.ask("db/scan?folder=vault", "POST")


@contextmanager
def pair(folder, *vaults):
    require(shutil.which("syncthing"), "Syncthing")
    one, other = (Syncthing(folder / f"syncthing-{number}", vault) for number, vault in enumerate(vaults))
    with ExitStack() as stack:
        stack.enter_context(one.serving(other))
        stack.enter_context(other.serving(one))
        yield one, other
