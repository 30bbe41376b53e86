"""Firefox and WebKitGTK, driven by Selenium. Playwright drives only its own builds of them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from authoring.lab import ALL_DRAWN, NOTEBOOK, OUTPUTS, READY

pytest.importorskip("selenium")

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

Keys = webdriver.Keys

MOST_SECONDS = 180  # after which a test fails where it would hang


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]} on PATH")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    path = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


class Tab:
    """What authoring.lab.Lesson is for Chromium."""

    def __init__(self, driver, url):
        self.driver = driver
        driver.set_window_size(1280, 900)
        driver.set_script_timeout(MOST_SECONDS)
        driver.get(url)
        self.until(READY)

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait(self, condition, what):
        waiting = WebDriverWait(self.driver, MOST_SECONDS, 0.1, [StaleElementReferenceException])
        return waiting.until(lambda _: condition(), f"waited in vain for {what}")

    def until(self, expression):
        return self.wait(lambda: self.value(expression), expression)

    def find(self, selector, text=""):
        """The first such element that holds `text`, once there is one."""
        search = (
            "[...document.querySelectorAll(arguments[0])].find(e => e.textContent.includes(arguments[1]))"
        )
        return self.wait(lambda: self.value(search, selector, text), f"{text!r} in {selector}")

    def count(self, selector):
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def reach(self, selector, text=""):
        """The same, brought to the middle of the window, where the pointer can get at it."""
        found = self.find(selector, text)
        self.value("arguments[0].scrollIntoView({block: 'center'})", found)
        self.frames()
        return found

    def frames(self):
        self.value("(async () => { for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame) })()")

    def press(self, *keys):
        for key in keys:
            webdriver.ActionChains(self.driver).send_keys(key).perform()
            self.frames()

    def drag(self, element, right, down=0):
        actions = webdriver.ActionChains(self.driver, duration=50).click_and_hold(element)
        actions.move_by_offset(right // 2, down).move_by_offset(right // 2, 0).release().perform()

    def command(self, name):
        self.value("jupyterapp.commands.execute(arguments[0]).then(() => null)", name)

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.until(ALL_DRAWN)
        assert self.value(f"{OUTPUTS}.filter(output => output.ename).map(output => output.evalue)") == []

    def select(self, text):
        holds = "cell => cell.model.sharedModel.getSource().includes(arguments[0])"
        self.value(
            f"({NOTEBOOK}).content.activeCellIndex = {NOTEBOOK}.content.widgets.findIndex({holds})", text
        )

    def rewrite(self, text, source):
        self.select(text)
        self.value(f"{NOTEBOOK}.content.activeCell.model.sharedModel.setSource(arguments[0])", source)
        self.command("notebook:run-cell")

    def reload(self):
        self.command("docmanager:save")
        self.driver.refresh()
        self.until(READY)

    def close(self):
        self.value(f"{NOTEBOOK}.sessionContext.shutdown().then(() => null)")
        self.value(f"({NOTEBOOK}).model.dirty = false")  # or leaving the page needs an answer
