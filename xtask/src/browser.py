"""Plays the game's page in Chromium, through WebDriver. `cargo xtask browser` runs it.

Arguments: the page's address, a folder for screenshots, and the native game.
"""

import base64
import contextlib
import http.client
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import time

ADDRESS, OUTPUT, NATIVE = sys.argv[1], pathlib.Path(sys.argv[2]), sys.argv[3]
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",  # WebGL in software.
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=800,750",
]
GRASS, ROAD = (6, 7), (4, 5)
GUN = [0xFF, 0xD3, 0x5C]


class Page:
    def __init__(self, port, options):
        self.port, self.path = port, "/session"
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self.path += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def call(self, command, body=None, method="POST"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, self.path + command, body and json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value["message"]
        return value

    def evaluate(self, expression):
        return self.call("/execute/sync", {"script": f"return {expression}", "args": []})

    def in_next_frame(self, expression):
        """Evaluates it once the game has taken the input so far, and has drawn."""
        return self.evaluate(f"new Promise(requestAnimationFrame).then(() => {expression})")

    def open(self, query=""):
        self.call("/url", {"url": ADDRESS + query})

    def expect(self, pattern):
        """Waits for the game to say this, and gives all that it said."""
        deadline = time.monotonic() + 60
        while True:
            said = self.evaluate("document.getElementById('status').textContent")
            if re.search(pattern, said):
                return said
            self.expect_clean_console()
            assert time.monotonic() < deadline, f"expected {pattern!r}, and the page says {said!r}"
            time.sleep(0.05)

    def expect_clean_console(self):
        entries = self.call("/se/log", {"type": "browser"})
        # The software renderer warns of its own speed.
        faults = [each["message"] for each in entries if "GL Driver Message" not in each["message"]]
        assert not faults, f"the console has {faults}"

    def locate(self, column, row):
        """The game is 20 cells by 15, with one above the board, and is centred in the window."""
        width, height = self.evaluate("[innerWidth, innerHeight]")
        cell = min(width / 20, height / 15)
        return round(width / 2 + (column - 9.5) * cell), round(height / 2 + (row - 6) * cell)

    def act(self, device, *actions):
        self.call("/actions", {"actions": [{"type": device, "id": device, "actions": actions}]})
        self.in_next_frame("0")

    def click(self, cell, button=0):
        x, y = self.locate(*cell)
        down, up = ({"type": kind, "button": button} for kind in ["pointerDown", "pointerUp"])
        self.act("pointer", {"type": "pointerMove", "x": x, "y": y}, down, up)

    def press(self, key):
        self.act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    def shows_a_gun(self, column, row):
        """Looks just below the hub of a turret that stands alone."""
        x, y = self.locate(column, row + 0.17)
        pixel = f"""{{
            const pixel = new Uint8Array(4);
            gl.readPixels({x}, canvas.height - 1 - {y}, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
            return [...pixel];
        }}"""
        return self.in_next_frame(pixel)[:3] == GUN

    def save(self):
        """Saves the game, and gives what the native build makes of that save."""
        self.evaluate("localStorage.clear()")
        self.press("s")
        self.expect("Saved")
        file = OUTPUT / "defence.save"
        file.write_bytes(base64.b64decode(self.evaluate("localStorage['defence.save']")))
        return native("--load", file, "--ticks", "0")

    def screenshot(self, name):
        (OUTPUT / name).write_bytes(base64.b64decode(self.call("/screenshot", method="GET")))


def native(*arguments):
    return subprocess.check_output([NATIVE, "--headless", *arguments], text=True).strip()


def find(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or sys.exit(f"{names[0]} is not on the path: install chromium and chromium-driver")


@contextlib.contextmanager
def chromium():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    browser = os.environ.get("CHROME_BIN") or find("chromium", "chromium-browser", "google-chrome")
    command = [find("chromedriver"), "--port=0"]
    with contextlib.ExitStack() as stack:
        profile = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        driver = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(driver.terminate)
        started = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
        port = int(next(filter(None, started))[1])
        flags = [*FLAGS, f"--user-data-dir={profile}"] + ["--no-sandbox"] * is_root
        page = Page(port, {"binary": browser, "args": flags})
        stack.callback(page.call, "", method="DELETE")
        stack.callback(page.screenshot, "last.png")
        yield page


def a_click_builds_a_turret(page):
    page.open()
    page.expect("Ready")
    page.press("l")
    page.expect("Not loaded: there is no save yet")
    page.click(ROAD)
    page.expect("Build on the grass")
    assert not page.shows_a_gun(*GRASS)
    page.click(GRASS)
    page.expect("Gun built")
    page.click(ROAD)  # The pointer tints the cell that it is on.
    assert page.shows_a_gun(*GRASS)


def a_pause_stops_time(page):
    page.press(" ")
    clock = lambda report: report.splitlines()[0]
    before = page.save()
    assert "turrets 1" in before, before
    time.sleep(1.2)
    assert clock(page.save()) == clock(before)


def holding_r_rewinds_to_before_the_turret(page):
    page.act("key", {"type": "keyDown", "value": "r"})
    deadline = time.monotonic() + 60
    while not page.save().startswith("Preparing after 0 s"):
        assert time.monotonic() < deadline, "it never got back to the start"
    page.act("key", {"type": "keyUp", "value": "r"})
    assert not page.shows_a_gun(*GRASS)


def a_save_outlives_the_page(page):
    page.click(GRASS)
    page.expect("Gun built")
    page.save()
    page.open()
    page.expect("Ready")
    page.press("l")
    page.expect("Loaded")
    assert page.shows_a_gun(*GRASS)
    page.click(GRASS, button=2)
    page.expect("Sold")


def the_page_asks_no_other_host(page):
    asked = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert sorted(asked) == [ADDRESS + name for name in ["defence.wasm", "gl.js", "page.js"]], asked


def the_scripted_game_has_the_native_checksum(page):
    # In the thick of a wave, when the world is full of floats, and at the end.
    for ticks in ["7000", "100000"]:
        page.open(f"?ticks={ticks}")
        here, there = page.expect("checksum|error"), native("--ticks", ticks)
        assert here == there, f"in the browser:\n{here}\nnatively:\n{there}"
        print(here)


OUTPUT.mkdir(parents=True, exist_ok=True)
with chromium() as page:
    # Each goes on from the one before.
    for test in [
        a_click_builds_a_turret,
        a_pause_stops_time,
        holding_r_rewinds_to_before_the_turret,
        a_save_outlives_the_page,
        the_page_asks_no_other_host,
        the_scripted_game_has_the_native_checksum,
    ]:
        test(page)
        page.expect_clean_console()
        print("ok:", test.__name__.replace("_", " "), flush=True)
