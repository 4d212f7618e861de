"""The `page` fixture: what secmap writes, opened from disk in headless Chromium."""

import importlib.util
import shutil

import pytest
from lab import need


@pytest.fixture(scope="session")
def chromium():
    need("chromium", "chromedriver", *([] if importlib.util.find_spec("selenium") else ["python3-selenium"]))
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    for flag in "--headless=new --no-sandbox --disable-gpu --disable-dev-shm-usage --disable-background-networking".split():
        options.add_argument(flag)
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    driver.set_script_timeout(15)
    yield driver
    driver.quit()


class Page:
    def __init__(self, driver, lab):
        self.driver, self.lab = driver, lab

    def show(self, *arguments, fragment="", width=1300, scheme="light"):
        self.lab.run(*arguments, "--format", "html", "-o", "page.html")
        metrics = {"width": width, "height": 1200, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        self.visit(f"{(self.lab.folder / 'page.html').as_uri()}{fragment}")

    def visit(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector)

    def rows(self, within="main"):
        script = "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(cell => cell.textContent))"
        return self.run(script, f"{within} tbody tr, {within} tfoot tr")

    def facts(self):
        return dict(reversed(list(zip(self.texts("#details dt"), self.texts("#details dd")))))

    def find(self, selector, text=None):
        script = "return [...document.querySelectorAll(arguments[0])].find(node => arguments[1] === null || node.textContent === arguments[1])"
        return self.run(script, selector, text)

    def act(self, action):
        """Does something that must change the view, and returns once that is drawn."""
        self.run("window.drawn = new Promise(done => addEventListener('hashchange', () => done(), {once: true}))")
        action()
        self.driver.execute_async_script("window.drawn.then(arguments[0])")

    def click(self, selector, text=None):
        self.act(self.find(selector, text).click)

    def keys(self, keys):
        self.driver.switch_to.active_element.send_keys(keys)

    def press(self, keys):
        self.act(lambda: self.keys(keys))

    def back(self):
        self.act(lambda: self.run("history.back()"))


@pytest.fixture
def page(chromium, lab):
    yield Page(chromium, lab)
    assert chromium.get_log("browser") == []
