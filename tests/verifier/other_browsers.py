"""Debian's Firefox and WebKit, which Playwright cannot drive. Both take WebDriver's commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx

from tests.harness.needs import need
from tests.harness.postgres import free_port
from tests.harness.server import wait_for

PATIENCE = 120
# No name resolves, and what would call home is off. Marionette's own defaults turn off more.
_FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "fission.autostart": False,
    "ui.prefersReducedMotion": 1,
}
# Waits for a match, in the page or the felt's shadow root.
_FIND = """const [selector, text, done] = arguments;
const look = () => {
    const roots = [document, document.querySelector("thirtysix-felt")?.shadowRoot];
    const found = roots.flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])])
        .find((node) => node.textContent.includes(text));
    if (found) done(found);
    else setTimeout(look, 50);
};
look();"""
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class Browser:
    """`send` takes a command by its Marionette name and by its WebDriver path."""

    def __init__(self, send):
        self._send = send
        send("SetTimeouts", "timeouts", {"script": PATIENCE * 500})
        send("SetWindowRect", "window/rect", {"width": 1280, "height": 900})

    def goto(self, url):
        self._send("Navigate", "url", {"url": url})

    def evaluate(self, function, *arguments):
        script = f"""const done = [...arguments].pop();
            (async () => ({function})(...[...arguments].slice(0, -1)))()
                .then(done, (error) => done(`${{error}}`));"""
        return self._run(script, *arguments)

    def find(self, selector, text=""):
        return self._run(_FIND, selector, text)

    def read(self, selector, name="textContent"):
        return self.evaluate("(node, name) => node[name]", self.find(selector), name)

    def click(self, selector):
        id = self.find(selector)[_ELEMENT]
        self._send("ElementClick", f"element/{id}/click", {"id": id})

    def choose(self, selector, path):
        id = self.find(selector)[_ELEMENT]
        self._send("ElementSendKeys", f"element/{id}/value", {"id": id, "text": str(path)})

    def _run(self, script, *arguments):
        command = {"script": script, "args": arguments}
        return self._send("ExecuteAsyncScript", "execute/async", command)


@contextmanager
def firefox(folder):
    program = need(shutil.which("firefox-esr"), "firefox-esr is not on PATH")
    preferences = _FIREFOX_PREFERENCES.items()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences]
    (folder / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    port = folder / "MarionetteActivePort"
    with ExitStack() as stack:
        stack.enter_context(_running(command, folder, MOZ_DISABLE_NONLOCAL_CONNECTIONS="1"))
        wait_for(lambda: port.exists() and port.read_text(), PATIENCE)
        address = "127.0.0.1", int(port.read_text())
        connection = stack.enter_context(socket.create_connection(address, PATIENCE))
        replies = stack.enter_context(connection.makefile("rb"))

        def receive():
            return json.loads(replies.read(int(b"".join(iter(next_byte, b":")))))

        def next_byte():
            return replies.read(1) or b":"

        def send(name, _path, body):
            message = json.dumps([0, 0, f"WebDriver:{name}", body]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = receive()
            assert error is None, (name, error["message"])
            return result.get("value")

        receive()
        send("NewSession", None, {})
        yield Browser(send)


@contextmanager
def webkit(folder):
    """Its bare browser has no services of its own that would use the network."""
    driver = need(shutil.which("WebKitWebDriver"), "webkit2gtk-driver is not installed")
    xvfb = need(shutil.which("Xvfb"), "xvfb is not installed")
    screen = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    port = free_port()
    with ExitStack() as stack:
        display = stack.enter_context(_running(screen, folder, subprocess.PIPE)).stdout.readline()
        settings = {"DISPLAY": f":{int(display)}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        stack.enter_context(_running([driver, f"--port={port}"], folder, **settings))
        url = f"http://127.0.0.1:{port}"
        http = stack.enter_context(httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False))

        def ready():
            with suppress(httpx.ConnectError):
                return http.get("/status").is_success

        def post(path, body):
            reply = http.post(path, json=body)
            assert reply.is_success, (path, reply.text)
            return reply.json()["value"]

        wait_for(ready, PATIENCE)
        session = post("/session", {"capabilities": {}})["sessionId"]
        yield Browser(lambda _name, path, body: post(f"/session/{session}/{path}", body))


@contextmanager
def _running(command, home, stdout=subprocess.DEVNULL, **settings):
    """With no proxy or desktop of the user's, and ended with all that it started."""
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", **settings}
    with subprocess.Popen(
        command, env=env, stdout=stdout, stderr=subprocess.DEVNULL, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)
